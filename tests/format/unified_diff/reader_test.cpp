#include <covkit/format/unified_diff/reader.hpp>

#include "support/checks.hpp"

namespace unified_diff_test {

using namespace covkit;
using namespace testing;

/// "old>new -line,count+line,count ...;" for each file.
std::string outline(std::string_view text) {
  std::string out;
  const patch change = must(unified_diff::read(text));
  for (const file_patch& file : change.files) {
    out += file.old_path + '>' + file.new_path;
    for (const edit& e : file.edits)
      out += detail::concat(" -", e.old_line, ',', e.removed, '+', e.new_line, ',', e.added);
    out += ';';
  }
  return out;
}

TEST_CASE("diff: each form of header names the right files") {
  const std::string_view cases[][2] = {
      {"diff --git a/x.c b/x.c\nindex 1..2 100644\n--- a/x.c\n+++ b/x.c\n", "x.c>x.c"},
      {"diff --git b/x.c b/x.c\n--- b/x.c\n+++ b/x.c\n", "b/x.c>b/x.c"},
      {"diff --git i/x.c w/x.c\n--- i/x.c\n+++ w/x.c\n", "x.c>x.c"},
      {"diff --git src://s/x.c dst://s/x.c\n--- src://s/x.c\n+++ dst://s/x.c\n", "s/x.c>s/x.c"},
      {"--- /dev/null\n+++ dst://s/x.c\n", ">s/x.c"},
      {"diff --git old:s/x.c new:s/x.c\n--- old:s/x.c\n+++ new:s/x.c\n", "s/x.c>s/x.c"},
      {"diff --git v/1/s/x.c v/2/s/x.c\n--- v/1/s/x.c\n+++ v/2/s/x.c\n", "s/x.c>s/x.c"},
      {"From 1 Mon Sep 17 00:00:00 2001\n\n@@ -1 +1 @@ was wrong\n+++ y\n---\ndiff --git a/x b/x\n--- a/x\n+++ b/x\n",
       "x>x"},
      {"diff --git b/x.c b/x.c\nnew file mode 100644\n--- /dev/null\n+++ b/x.c\n", ">b/x.c"},
      {"diff --git a/x b/y.c b/x b/y.c\n--- a/x b/y.c\t\n+++ b/x b/y.c\t\n", "x b/y.c>x b/y.c"},
      {"diff --git \"a/\\303\\266\\t\\\"\" \"b/\\303\\266\\t\\\"\"\n--- \"a/\\303\\266\\t\\\"\"\n+++ "
       "\"b/\\303\\266\\t\\\"\"\n",
       "\xC3\xB6\t\">\xC3\xB6\t\""},
      {"diff --git a/x b/y\nrename from x\nrename to \"\\303\\266\"\n--- a/x\n+++ \"b/\\303\\266\"\n", "x>\xC3\xB6"},
      {"diff --git a/x b/y\ncopy from x\ncopy to y\n--- a/x\n+++ b/y\n", ">y"},
      {"--- x.c.orig\t2026-01-01 10:00:00\n+++ x.c\t2026-01-02 10:00:00\n", "x.c>x.c"},
      {"diff -ru old/s/x.c new/s/x.c\n--- old/s/x.c\t2026\n+++ new/s/x.c\t2026\n", "s/x.c>s/x.c"},
      {"--- /dev/null\r\n+++ b/x.c\r\n", ">x.c"},
      {"--- x.c\n+++ /dev/null\n", "x.c>"},
      {"diff --git x y\nnew file mode 100644\n--- x\n+++ b/x\n", ">x"},
      {"diff --git x y\ndeleted file mode 100644\n--- a/x\n+++ x\n", "x>"},
      {"\xEF\xBB\xBF+++ b/x.c\n", "b/x.c>b/x.c"},
      {"From 1 Mon\nSubject: x\n\n--- not a header\n---\n x.c | 2\n\n--- a/x.c\n+++ b/x.c\n", "x.c>x.c"}};
  for (const auto& each : cases) {
    CHECK(outline(std::string(each[0]) + "@@ -1 +1 @@\n-a\n+b\n-- \n2.39\n") == std::string(each[1]) + " -1,1+1,1;");
  }
  CHECK(outline("diff --git a/x y b/z\nsimilarity index 100%\nrename from x y\nrename to z\n"
                "diff --git a/p.png b/p.png\nBinary files a/p.png and b/p.png differ\n"
                "diff --git a/gone b/gone\ndeleted file mode 100644\n") == "x y>z;p.png>p.png;gone>;");
  CHECK(outline("+++ a.png\nNone\n+++ gone.c\n@@ -1 +0,0 @@\n-x\n") == "a.png>a.png;gone.c>gone.c -1,1+1,0;");
  CHECK(outline("").empty());
}

TEST_CASE("diff: only the counts and first bytes of a hunk decide what its lines are") {
  const std::string_view cases[][2] = {
      {"@@ -0,0 +1,2 @@\n+a\n+b\n@@ -3 +4,0 @@ f()\n-c\n", " -1,0+1,2 -3,1+5,0"},
      {"@@ -1,3 +1,3 @@\n @@ -9 +9 @@\n--- x\n+++ x;\n diff --git a/y b/y\n", " -2,1+2,1"},
      {"@@ -1 +1,2 @@\n-a\n\\ No newline at end of file\n+a\n+b\n\\ No newline at end of file\n", " -1,1+1,2"},
      {"@@ -1,3 +1,4 @@\n\n\r\n a\r+b\f\n+c", " -4,0+4,1"}};
  for (const auto& each : cases) CHECK(outline("+++ x\n" + std::string(each[0])) == "x>x" + std::string(each[1]) + ';');
}

TEST_CASE("diff: a file keeps the text of its hunks, or says that it is binary") {
  const patch change =
      must(unified_diff::read("+++ x\n@@ -3,2 +4,2 @@\n a\n-b\n+c\nBinary files old/y.c and new/y.c differ\n"
                              "diff --git a/z b/z\nGIT binary patch\nliteral 0\n"));
  REQUIRE(change.files.size() == 3);
  CHECK(change.files[0].hunks.at(0).before.text == "a\nb\n");
  CHECK(change.files[0].hunks.at(0).after.text == "a\nc\n");
  CHECK(change.files[0].hunks.at(0).after.first_line == 4);
  CHECK(change.files[1].new_path == "y.c");
  for (const file_patch& file : change.files) CHECK(file.binary == (file.new_path != "x"));
}

TEST_CASE("diff: context and prefixes do not change what a diff says") {
  const std::string plain = outline(read_data("unified_diff/pr.diff"));
  check_contains(plain, ">paddle/phi/kernels/gelu_kernel.cc -1,0+1,");
  CHECK(outline(read_data("unified_diff/pr-U0.diff")) == plain);
  CHECK(outline(read_data("unified_diff/pr-no-prefix.diff")) == plain);
}

TEST_CASE("diff: what is cut, damaged or ambiguous is an error") {
  const struct {
    std::string_view text;
    error_code code;
    std::string_view message;
  } cases[] = {{"+++ x\n@@ -1,2 +1,3 @@\n a\n", error_code::truncated, "pr:3: truncated"},
               {"+++ x\n@@ -1,2 +", error_code::truncated, "truncated"},
               {"diff --git a/x b/x\n--- a/x\n", error_code::truncated, "truncated"},
               {"--- a/x\n+++ b/x\n", error_code::truncated, "truncated"},
               {"diff --git a/x b/y\n", error_code::truncated, "names no file"},
               {"+++ x\n@@ -1,2 +1,2 @@\n a\ndiff --git a/y b/y\n", error_code::malformed, "pr:4: expected 1 more old"},
               {"+++ x\n@@ -1 +1 @@\n-a\n+b\n+c\n", error_code::malformed, "too low"},
               {"+++ x\n@@ -1 +4294967295,9 @@\n\n", error_code::malformed, "hunk header"},
               {"+++ x\n@@ -5 +5 @@\n a\n@@ -1 +1 @@\n a\n", error_code::malformed, "before the end"},
               {"@@ -1 +1 @@\n a\n", error_code::malformed, "\"+++\" line"},
               {"+++ \"x\\q\"\n", error_code::malformed, "file name"},
               {"diff --git a/x b/x\r--- a/x\r", error_code::malformed, "carriage return"},
               {"<html>\n", error_code::malformed, "pr:1: not a unified diff"},
               {"\x1b[1mdiff --git a/x b/x\x1b[m\n", error_code::malformed, "--no-color"},
               {"diff --cc x\n", error_code::unsupported, "combined"},
               {"+++ x\n+++ x\n", error_code::unsupported, "changed twice"}};
  for (const auto& each : cases) check_fails(unified_diff::read(each.text, {"pr"}), each.code, each.message);
}

}  // namespace unified_diff_test
