#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <covkit/format/unified_diff/reader.hpp>
#include <covkit/impact/affected.hpp>

#include "support/coverage.hpp"

namespace impact_affected_test {

using namespace covkit;
using namespace testing;
using detail::concat;

constexpr std::string_view old_source = R"(#define STEP 1
const int limit = 10;
// Doubles.
int twice(int x) {
  if (x > limit)
    return 0;
  return x * 2;
}

template <class T>
T next(T x) {
  const char* text = "a  // b";
  return x + STEP;
}
constexpr int size() {
  return 4;
}
int at_start() {
  return 5;
}
int unused() {
  return 6;
}
)";

/// "elsewhere" runs none of a.cpp, and at_start() runs before any test.
coverage measured() {
  return parse_tracefile(
      "TN:\nSF:a.cpp\nFN:18,20,_Z8at_startv\nFNDA:1,_Z8at_startv\nFN:21,23,_Z6unusedv\nDA:19,1\nDA:22,0\n"
      "end_of_record\n"
      "TN:high\nSF:a.cpp\nFN:4,8,_Z5twicei\nFNDA:1,_Z5twicei\nDA:5,1\nDA:6,1\nend_of_record\n"
      "TN:low\nSF:a.cpp\nFN:4,8,_Z5twicei\nFNDA:1,_Z5twicei\nDA:5,1\nDA:7,1\nend_of_record\n"
      "TN:int\nSF:a.cpp\nFN:11,14,_Z4nextIiET_S0_\nFNDA:1,_Z4nextIiET_S0_\nDA:13,1\nend_of_record\n"
      "TN:long\nSF:a.cpp\nFN:11,14,_Z4nextIlET_S0_\nFNDA:1,_Z4nextIlET_S0_\nDA:13,1\n"
      "FN:15,17,_Z4sizev\nFNDA:1,_Z4sizev\nDA:16,1\nend_of_record\n"
      "TN:elsewhere\nSF:b.cpp\nDA:1,1\nend_of_record\n");
}

std::string replaced(std::string_view from, std::string_view to) {
  std::string text(old_source);
  return text.replace(text.find(from), from.size(), to);
}

/// One hunk, with the lines between the first and the last difference.
patch patch_to(std::string_view new_source, std::size_t context) {
  const auto lines_of = [](std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) lines.push_back(detail::take_until(text, '\n'));
    return lines;
  };
  const std::vector<std::string_view> was = lines_of(old_source);
  const std::vector<std::string_view> is = lines_of(new_source);
  const std::size_t shorter = std::min(was.size(), is.size());
  std::size_t head = 0;
  std::size_t tail = 0;
  while (head < shorter && was[head] == is[head]) ++head;
  while (head + tail < shorter && was[was.size() - 1 - tail] == is[is.size() - 1 - tail]) ++tail;
  const std::size_t first = head - std::min(head, context);
  const std::size_t unshown = tail - std::min(tail, context);
  const auto range = [&](std::size_t lines) {
    const std::size_t count = lines - unshown - first;
    return concat(first + (count == 0 ? 0 : 1), ',', count);
  };
  std::string text = concat("--- a/a.cpp\n+++ b/a.cpp\n@@ -", range(was.size()), " +", range(is.size()), " @@\n");
  for (std::size_t i = first; i < was.size() - tail; ++i) text += concat(i < head ? ' ' : '-', was[i], '\n');
  for (std::size_t i = head; i < is.size() - tail; ++i) text += concat('+', is[i], '\n');
  for (std::size_t i = was.size() - tail; i < was.size() - unshown; ++i) text += concat(' ', was[i], '\n');
  return must(unified_diff::read(text));
}

impact_options with_source(std::string text) {
  return {.source = [text = std::move(text)](std::string_view) { return std::optional(text); }};
}

/// The names, or "all: " and the reason.
std::string answer(const patch& change, const impact_options& options) {
  const test_selection chosen = must(affected_tests(measured(), change, options));
  if (chosen.everything) {
    CHECK(chosen.names.size() == 5);
    return "all: " + chosen.notes.at(0).message;
  }
  std::string text;
  for (const std::string& name : chosen.names) text += (text.empty() ? "" : " ") + name;
  return text;
}

struct edit_case {
  std::string_view from;
  std::string_view to;
  std::string_view wanted;
};

/// The answer must not depend on the diff's context, or on which of its sides is on disk.
void check_edit(const edit_case& each) {
  const std::string new_source = replaced(each.from, each.to);
  for (const std::size_t context : {0U, 3U}) {
    for (const std::string& on_disk : {std::string(old_source), new_source}) {
      INFO(new_source, "context: ", context, ", new on disk: ", on_disk == new_source);
      const std::string got = answer(patch_to(new_source, context), with_source(on_disk));
      CHECK((each.wanted.starts_with("all") ? got.substr(0, each.wanted.size()) : got) == each.wanted);
    }
  }
}

TEST_CASE("affected: a change inside a function selects every test that entered it, in any instance") {
  for (const edit_case& each : std::vector<edit_case>{{"x * 2", "x * 3", "high low"},
                                                      {"  if (x > limit)\n    return 0;\n", "", "high low"},
                                                      {"  if (x >", "  ++x;\n  if (x >", "high low"},
                                                      {"x + STEP", "x - STEP", "int long"},
                                                      {"a  // b", "a // b", "int long"},
                                                      {"// b", "// c", "int long"},
                                                      {"  return x * 2;", "  // return x * 2;", "high low"},
                                                      {"return 6", "return 7", ""}}) {
    check_edit(each);
  }
}

TEST_CASE("affected: a change that can reach a test which never entered its function selects all, and says why") {
  constexpr std::string_view outside = "all: the change is outside the body";
  for (const edit_case& each :
       std::vector<edit_case>{{"STEP 1", "STEP 2", outside},
                              {"limit = 10", "limit = 11", outside},
                              {"twice(int x)", "twice(long x)", outside},
                              {"}\n\n", "}\nint twice(long) { return 0; }\n", outside},
                              {"// Doubles.", "/* Doubles.", "all"},
                              {"// Doubles.", "// Doubles. \\", "all"},
                              {"  return x * 2;", "  return x * 2; }\nint other() { return 1;", "all"},
                              {"  return x * 2;", "#undef STEP\n  return x * 2;", "all: a preprocessor directive"},
                              {"return 4", "return 8", "all: this function may run at compile time"},
                              {"return 5", "return 8", "all: this function ran outside any test"}}) {
    check_edit(each);
  }
}

TEST_CASE("affected: comments, blank lines and indentation select nothing") {
  for (const edit_case& each : std::vector<edit_case>{{"// Doubles.", "/* Twice\n   as much. */", ""},
                                                      {"  return x * 2;", "\n\treturn x * 2;  // Why.", ""},
                                                      {"}\n\n", "}\n", ""}}) {
    check_edit(each);
  }
}

TEST_CASE("affected: a source that the data or the diff does not describe selects all") {
  const patch change = patch_to(replaced("x * 2", "x * 3"), 3);
  check_contains(answer(change, with_source("int other;\n")), "all: the source is neither");
  check_contains(answer(change, {}), "all: without its source");
  impact_options doubtful = with_source(std::string(old_source));
  doubtful.warnings = {{warning_kind::stale_profile, "it is old"}};
  CHECK(answer(change, doubtful) == "all: the data is in doubt: it is old");
}

TEST_CASE("affected: an unknown or new file selects all unless it does not matter, and narrowing keeps to one file") {
  const patch unknown = must(unified_diff::read("--- a/table.txt\n+++ b/table.txt\n@@ -1 +1 @@\n-1\n+2\n"));
  CHECK(answer(unknown, {}) == "all: the coverage does not know this file");
  CHECK(answer(unknown, {.matters = [](std::string_view path) { return path != "table.txt"; }}).empty());
  CHECK(answer(must(unified_diff::read("--- /dev/null\n+++ b/c.h\n@@ -0,0 +1 @@\n+int c;\n")), {}) ==
        "all: this file is new");
  impact_options narrow = with_source(std::string(old_source));
  narrow.narrow = true;
  CHECK(answer(patch_to(replaced("STEP 1", "STEP 2"), 3), narrow) == "high int long low");
}

}  // namespace impact_affected_test
