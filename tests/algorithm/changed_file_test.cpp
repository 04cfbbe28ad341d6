#include <map>

#include <covkit/algorithm/compare.hpp>
#include <covkit/format/unified_diff/reader.hpp>

#include "support/coverage.hpp"

namespace changed_file_test {

using namespace covkit;
using namespace testing;
using detail::concat;
using disk = std::map<std::string, std::string>;

const std::string function_f = "int f(void) {\n  return 1;\n}\n";
const std::string function_g = "int g(void) {\n  return 2;\n}\n";
const std::string lines_of_f = "FN:1,f\nDA:1,1\nDA:2,1\n";

std::string section(std::string_view path, std::string_view records = lines_of_f) {
  return concat("SF:", path, '\n', records, "end_of_record\n");
}

std::string marked(char mark, std::string_view text) {
  std::string out;
  while (!text.empty()) out += concat(mark, detail::take_until(text, '\n'), '\n');
  return out;
}

std::string new_file(std::string_view path, std::string_view text) {
  return concat("--- /dev/null\n+++ b/", path, "\n@@ -0,0 +1,", std::count(text.begin(), text.end(), '\n'), " @@\n",
                marked('+', text));
}

changed_file account(const std::string& tracefile, const std::string& diff, const disk& files = {}) {
  const auto source = [&](std::string_view path) {
    const auto found = files.find(std::string(path));
    return found == files.end() ? std::nullopt : std::optional(found->second);
  };
  const comparison compared =
      must(compare(parse_tracefile(tracefile),
                   {.patch = must(unified_diff::read(diff)),
                    .root = "/r",
                    .source = source,
                    .is_selected = [](std::string_view path) { return !path.starts_with("/r/tests/"); }}));
  return compared.changed_files()[0];
}

TEST_CASE("changed files: only code without data is unmeasured") {
  const std::pair<std::string, change_status> cases[] = {
      {new_file("a.c", function_f), change_status::measured},
      {new_file("b.cpp", function_f), change_status::unmeasured},
      {new_file("b.h", "static inline " + function_f), change_status::unmeasured},
      {new_file("tests/b.c", function_f), change_status::excluded},
      {new_file("b.c", "// LCOV_EXCL_START\n" + function_f + "// LCOV_EXCL_STOP\n"), change_status::excluded},
      {new_file("b.py", "x = 1\n"), change_status::not_source},
      {new_file("Makefile", "all:\n"), change_status::not_source},
      {new_file("b.h", "struct s {\n  int n;\n};\nint f(void);\n"), change_status::no_code},
      {"+++ b.c\n@@ -9 +9 @@\n-  x = f(); // was\n+  x = f(); /* is */\n", change_status::no_code},
      {"+++ b.c\n@@ -9,2 +9,3 @@\n  * one\n+   if f(x) is 0\n  */\n", change_status::no_code},
      {"+++ b.c\n@@ -9 +9 @@\n-  x = f();\n+  x = g();\n", change_status::unmeasured},
      {"+++ b.h\n@@ -9,0 +10 @@\n+  int size() const;\n", change_status::no_code},
      {"+++ b.c\n@@ -9 +8,0 @@\n-  x = f();\n", change_status::no_code}};
  for (const auto& each : cases) {
    INFO(each.first);
    const changed_file file = account(section("a.c"), each.first);
    CHECK(file.status == each.second);
    CHECK(file.doubt.empty());
  }
}

TEST_CASE("changed files: the source on disk tells what the diff alone cannot") {
  const std::string diff = "+++ b.h\n@@ -1,0 +2 @@\n+  int n = f();\n";
  CHECK(account(section("a.c"), diff, {{"/r/b.h", "struct s {\n  int n = f();\n};\n"}}).status ==
        change_status::no_code);
  CHECK(account(section("a.c"), diff, {{"/r/b.h", "void g() {\n  int n = f();\n}\n"}}).without_data ==
        std::vector<line_range>{{2, 2}});
}

TEST_CASE("changed files: a covered path is a look-alike only if it may be the same file") {
  const auto doubt = [](std::string_view covered, std::string_view changed, const disk& files = {}) {
    const changed_file file = account(section(covered), new_file(changed, function_f), files);
    CHECK(file.status == change_status::unmeasured);
    return file.doubt == warning_kind::unpaired_file;
  };
  CHECK_FALSE(doubt("net/util.c", "util.c"));
  CHECK_FALSE(doubt("net/util.c", "util.c", {{"/r/util.c", function_f}, {"/r/net/util.c", function_f}}));
  CHECK_FALSE(
      doubt("src/util.c", "lib/src/util.c", {{"/r/lib/src/util.c", function_f}, {"/r/src/util.c", function_g}}));
  CHECK(doubt("src/util.c", "lib/src/util.c"));
  CHECK(doubt("/ci/util.c", "util.c"));
  CHECK(doubt("build/util.c", "src/util.c", {{"/r/src/util.c", function_f}}));
  CHECK(doubt("build/src/util.c", "src/util.c", {{"/r/src/util.c", function_f}, {"/r/build/src/util.c", function_f}}));
}

TEST_CASE("changed files: coverage from before the change is seen, and that from after it is not doubted") {
  const std::string on_top = "+++ a.c\n@@ -1,3 +1,7 @@\n" + marked('+', function_g + '\n') + marked(' ', function_f);
  const std::string at_end = "+++ a.c\n@@ -3,0 +4,4 @@\n" + marked('+', '\n' + function_g);
  const disk top{{"/r/a.c", function_g + '\n' + function_f}};
  const disk end{{"/r/a.c", function_f + '\n' + function_g}};
  const std::string both = "DA:1,1\nDA:2,1\nDA:5,0\nDA:6,0\n";
  CHECK(account(section("a.c"), on_top, top).doubt == warning_kind::stale_coverage);
  CHECK(account(section("a.c"), at_end, end).doubt == warning_kind::stale_coverage);
  CHECK(account(section("a.c", "FN:1,g\nFN:5,f\n" + both), on_top, top).status == change_status::measured);
  CHECK(account(section("a.c", "FN:1,f\nFN:5,g\n" + both), at_end, end).status == change_status::measured);

  const changed_file unused =
      account(section("a.c"), "+++ a.c\n@@ -3,0 +4,3 @@\n" + marked('+', "static " + function_g),
              {{"/r/a.c", function_f + "static " + function_g}});
  CHECK(unused.status == change_status::measured);
  CHECK(unused.without_data == std::vector<line_range>{{4, 5}});
  const std::string optional = "#ifdef X\n" + function_g + "#endif\n";
  CHECK(
      account(section("a.c"), "+++ a.c\n@@ -3,0 +4,5 @@\n" + marked('+', optional), {{"/r/a.c", function_f + optional}})
          .without_data.empty());
}

TEST_CASE("changed files: a binary diff, an old name and a diff of another revision are doubts") {
  CHECK(account(section("a.c"), "diff --git a/a.c b/a.c\nBinary files a/a.c and b/a.c differ\n").doubt ==
        warning_kind::binary_change);
  CHECK(account(section("a.c"),
                "diff --git a/a.c b/b.c\nrename from a.c\nrename to b.c\n--- a/a.c\n+++ b/b.c\n"
                "@@ -2 +2 @@\n-  return 0;\n+  return 1;\n")
            .doubt == warning_kind::stale_coverage);
  CHECK(account(section("a.c", "DA:3,1\nDA:4,1\n"),
                "+++ a.c\n@@ -1,3 +1,3 @@\n int f(void) {\n-  return 0;\n+  return 1;\n }\n",
                {{"/r/a.c", "\n\n" + function_f}})
            .doubt == warning_kind::stale_coverage);
}

}  // namespace changed_file_test
