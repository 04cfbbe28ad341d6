#include <optional>
#include <string>

#include <covkit/algorithm/markers.hpp>

#include "support/gcov_files.hpp"

namespace markers_test {

using namespace covkit;
using namespace testing;

/// Lines 1 to 4, each with a function, a plain branch, an exception branch and a condition.
coverage four_lines() {
  std::string text = "SF:a.c\n";
  for (const char line : std::string("1234")) {
    text += detail::concat("DA:", line, ",1,sum\nFN:", line, ",f", line, "\nBRDA:", line, ",e0,0,1\nBRDA:", line,
                           ",0,1,1\nMCDC:", line, ",1,t,1,0,a\n");
  }
  text += "end_of_record\n";
  return must(collect(lcov::reader(text)));
}

/// A letter for each line: A keeps all, E loses its exception branch, B its branches, and - everything.
std::string outcome(const std::string& source, const marker_options& options = {},
                    const warning_handler& on_warning = {}) {
  const coverage kept = apply_markers(four_lines(), [&](std::string_view) { return source; }, options, on_warning);
  std::string letters;
  for (const char line : std::string("1234")) {
    std::size_t points = 0;
    for (const std::string& row : gcov_points(kept, "LFBC")) points += row[4] == line ? 1U : 0U;
    letters += "-?B?EA"[points];
  }
  for (const file_view& file : kept.files()) CHECK(file.checksums.size() == file.lines.size());
  return letters;
}

TEST_CASE("markers: each takes out what it does in lcov") {
  const char* const cases[][2] = {
      {"LCOV_EXCL\nXCL_LINE\nMY_EXCL_LINE\nLCOV_EXCL_BR_", "AAAA"},
      {"\nx; // LCOV_EXCL_LINE\r\nLCOV_EXCL_BR_LINE\nLCOV_EXCL_EXCEPTION_BR_LINE", "A-BE"},
      {"GCOVR_EXCL_LINE\nGCOVR_EXCL_BR_START\n\nGCOVR_EXCL_BR_STOP", "-BBA"},
      {"\nLCOV_EXCL_START\nLCOV_EXCL_START LCOV_EXCL_LINE\nLCOV_EXCL_STOP", "A--A"},
      {"LCOV_EXCL_STOP LCOV_EXCL_START\nLCOV_EXCL_START\nLCOV_EXCL_LINE LCOV_EXCL_STOP", "A--A"},
      {"LCOV_EXCL_EXCEPTION_BR_START\nLCOV_EXCL_BR_LINE\nLCOV_EXCL_STOP\nLCOV_EXCL_EXCEPTION_BR_STOP", "EBEA"}};
  for (const auto& each : cases) CHECK(outcome(each[0]) == each[1]);
}

TEST_CASE("markers: unreachable code is left out, with a warning if it ran") {
  warning_list warnings;
  CHECK(outcome("\nLCOV_UNREACHABLE_LINE\nGCOVR_UNREACHABLE_LINE", {.line = {"OTHER"}}, warnings.handler()) == "A-AA");
  check_contains(warnings.of("unreachable-ran"), "a.c:2: ");
  CHECK(outcome("LCOV_UNREACHABLE_START\nLCOV_EXCL_STOP\n\nLCOV_UNREACHABLE_STOP") == "---A");
}

TEST_CASE("markers: the one-line markers can be renamed, and gcovr's turned off") {
  const marker_options options{.lcov_only = true, .line = {"NOT_REACHED"}, .branch_line = {"", "assert(", "CHECK"}};
  CHECK(outcome("LCOV_EXCL_LINE\nNOT_REACHED\nCHECK\nGCOVR_EXCL_START", options) == "A-BA");
}

TEST_CASE("markers: a region without an end runs to the end of the file, with a warning") {
  warning_list warnings;
  CHECK(outcome("\n\nLCOV_EXCL_START", {}, warnings.handler()) == "AA--");
  check_contains(warnings.of("unclosed-exclusion"), "a.c:3: ");
  CHECK(apply_markers(four_lines(), [](std::string_view) { return "LCOV_EXCL_START"; }).empty());
}

TEST_CASE("markers: missing sources stay whole, with one warning for all") {
  warning_list warnings;
  const coverage all = gcov_expected("gcc-12");
  check_same_points(apply_markers(all, [](std::string_view) { return std::nullopt; }, {}, warnings.handler()), all);
  CHECK(warnings.all().size() == 1);
  check_contains(warnings.of("missing-source"), detail::concat("(and ", all.files().size() - 1, " more"));
}

TEST_CASE("markers: dropping exception branches keeps the numbers of the others") {
  const coverage kept = drop_exception_branches(four_lines());
  CHECK(gcov_listing(kept, "BK") == "a.c:1 b1=1, a.c:2 b1=1, a.c:3 b1=1, a.c:4 b1=1");
  check_same_points(drop_exception_branches(kept), four_lines(), "LFC");
}

}  // namespace markers_test
