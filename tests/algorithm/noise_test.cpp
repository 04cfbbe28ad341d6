#include <map>
#include <optional>
#include <string>

#include <covkit/algorithm/noise.hpp>

#include "support/coverage.hpp"

namespace noise_test {

using namespace covkit;
using namespace testing;
using detail::concat;

/// Each line of the source starts with its fate: + keeps its branches, - loses them, and a space has none.
/// `marks` are those of a line's two branches.
void check_branches(std::string_view annotated, const std::string& path = "/p/src/a.cpp", std::string_view marks = "") {
  std::string source;
  std::string text = concat("SF:", path, "\nFN:1,_Z5knowni\n");
  std::string wanted;
  for (int line = 1; !annotated.empty(); ++line) {
    const std::string_view row = detail::take_until(annotated, '\n');
    source += concat(row.substr(1), "\r\n");
    if (row[0] == '+') wanted += concat(line, ' ', line, ' ');
    if (row[0] == ' ') continue;
    text += concat("BRDA:", line, ',', marks.substr(0, 1), "0,0,1\nBRDA:", line, ',', marks.size() > 1 ? "e" : "",
                   "0,1,0\n");
  }
  const std::map<std::string, std::string, std::less<>> files{
      {path, source},
      {"/p/include/lib/util.h", "#include \"deep.h\"\n#define size 10\n"},
      {"/p/include/lib/deep.h", "#include <lib/util.h>\n#define check(x) \\\n if (!(x)) abort()\n"}};
  std::map<std::string, int> reads;
  const auto provider = [&](std::string_view name) {
    CHECK(++reads[std::string(name)] == 1);
    const auto found = files.find(name);
    return found == files.end() ? std::nullopt : std::optional(found->second);
  };
  const coverage kept = filter_noise(parse_tracefile(text + "end_of_record\n"), provider, {.branch = true}).data;
  std::string got;
  for (const branch& key : kept.files().front().branches.keys) got += concat(key.line, ' ');
  CHECK(got == wanted);
}

TEST_CASE("noise: a line keeps its branches if its statement has a condition") {
  check_branches(R"source( void f() {
-  call("if (a && b)", '?');  // while
-  call(R"x(a || b)x"); /* for
     if */
-  auto&& v = verify(1'000);
+  if (first() <
+      second())
-    call();
+  else if (int n = get();
+           n)
-    call();
+  for (auto& x : all)
-    call();
+  use(one(),
+      a ? b : c,
+      [&] {
-        call();
       },
+      two());
+  T t{one(),
+      {a or b},
+  };
+  switch (n) {
+    case 1:
-      call();
+    default: break;
   }
   do {
-    call();
+  } while (more());
   try {
-    call();
+  }
+  catch (int) {
-    delete p;
   }
-})source");
}

TEST_CASE("noise: a macro may hide a condition") {
  check_branches(R"( #include <lib/util.h>
 #define bail if (bad) return
 void f() {
+  assert(a);
+  EXPECT_EQ(a,
+            b);
+  RETURN_ON_ERROR;
+  each(x, all) {
-    call(size, NULL, SOME_CONSTANT);
   }
+  check(a);
+  bail;
 })");
  const std::string_view calls = "+unknown(1);\n-known(1);\n-x.member(1);\n-T declared(1);\n+x = IS_SET;";
  check_branches(calls, "/p/a.c");
  check_branches(calls, "/p/a.cpp", "f");
  check_branches("-LOG(a);\n-unknown(1);\n+if (a) call();", "/p/a.cpp", "fe");
  check_branches(" #include <vector>\n #include <stdio.h>\n-unknown(1);");
  check_branches(" #include <glib.h>\n+g_return_if_fail(p);\n-known(1);\n-x.member(1);");
  check_branches("+call();", "/p/a.py");
}

filtered_coverage filtered(const std::string& records, const std::string& source, const noise_options& options,
                           const warning_handler& on_warning = {}) {
  const coverage data = parse_tracefile("SF:a.cpp\n" + records + "end_of_record\n");
  return filter_noise(
      data, [&](std::string_view) { return source.empty() ? std::nullopt : std::optional(source); }, options,
      on_warning);
}

std::string every_line(int count) {
  std::string records;
  for (int line = 1; line <= count; ++line) records += concat("DA:", line, ",1\n");
  return records;
}

std::string lines_of(const filtered_coverage& outcome) {
  std::string lines;
  for (const file_view& file : outcome.data.files()) {
    for (const std::uint32_t line : file.lines.keys) lines += concat(line, ' ');
  }
  return lines;
}

TEST_CASE("noise: a condition stays where inlining has moved its branches") {
  // GCC 12 with -O2 puts those of line 2 on line 5.
  const std::string source =
      "int f(int* n) {\n  if (big(n))\n    return g(1);\n}\nint big(int* n) { return n[1] > 5; }\n";
  const std::string moved = every_line(5) + "BRDA:5,f0,0,1\nBRDA:5,0,1,0\n";
  CHECK(filtered(moved, source, {.branch = true}).dropped.front().branches == 0);
  CHECK(filtered(moved + "BRDA:2,f0,0,1\nBRDA:2,0,1,0\n", source, {.branch = true}).dropped.front().branches == 2);
}

TEST_CASE("noise: braces go, but not a function's only line, nor one with a branch") {
  const std::string source = "void f()\n{\n  { g(\"}\");\n  };  // end\n}\nvoid e()\n{\n}\n";
  const std::string lines = "DA:2,1\nDA:3,1\nDA:4,1\nDA:5,1\nDA:7,0\nDA:8,0\nDA:99,0\nBRDA:4,0,0,1\n";
  for (const char* functions : {"", "FN:1,f\nFN:6,e\n", "FN:2,5,f\nFN:7,8,e\n"}) {
    CHECK(lines_of(filtered(functions + lines, source, {.brace = true})) == "3 4 8 99 ");
    CHECK(lines_of(filtered(functions + lines, source, {.branch = true, .brace = true})) == "3 8 99 ");
  }
}

TEST_CASE("noise: an excluded function takes what is in it, but no line of a function that stays") {
  const std::string source = "void f() {\n  run([] {\n    a();\n  });\n}\nT t() {\n}\n";
  const std::string with_ends = "FN:1,5,_Z1fv\nFN:2,4,lambda\nFN:6,7,_Z1tIiEvv\nFN:6,7,_Z1tIcEvv\n";
  const std::string without = "FN:1,_Z1fv\nFN:2,lambda\nFN:6,_Z1tIiEvv\nFN:6,_Z1tIcEvv\n";
  const char* const cases[][2] = {
      {"f()", "6 7 "}, {"lambda", "1 2 4 5 6 7 "}, {"t<int>", "1 2 3 4 5 6 7 "}, {"t<", "1 2 3 4 5 "}};
  for (const auto& each : cases) {
    const noise_options options{
        .exclude_functions = [&](std::string_view name) { return detail::contains(name, each[0]); }};
    CHECK(lines_of(filtered(with_ends + every_line(7), "", options)) == each[1]);
    CHECK(lines_of(filtered(without + every_line(7), source, options)) == each[1]);
    warning_list warnings;
    CHECK(lines_of(filtered(without + every_line(7), "", options, warnings.handler())) == "1 2 3 4 5 6 7 ");
    check_contains(warnings.of("unknown-extent"), "a.cpp:");
  }
}

TEST_CASE("noise: each point counts once, for the first filter that drops it") {
  const std::string one =
      every_line(4) + "BRDA:1,f0,0,1\nBRDA:1,e0,1,0\nBRDA:2,0,0,1\nMCDC:2,1,t,1,0,a\nBRDA:3,f0,0,1\nBRDA:3,e0,1,0\n";
  const auto is = [](std::string_view wanted) { return [wanted](std::string_view line) { return line == wanted; }; };
  const filtered_coverage outcome =
      filtered(one + "end_of_record\nTN:other\nSF:a.cpp\n" + one, "\xEF\xBB\xBFlog();\r\nif (a)\r\nf();\r\n}",
               {true, true, true, is("log();"), is("if (a)")});
  std::string counts;
  for (const dropped_points& each : outcome.dropped) counts += concat(each.lines, each.branches, each.conditions, ' ');
  CHECK(counts == "120 011 010 010 100 ");
  CHECK(lines_of(outcome) == "2 3 2 3 ");
}

TEST_CASE("noise: a file without its source stays whole, and an idle filter is a warning") {
  warning_list warnings;
  const filtered_coverage outcome = filtered("DA:1,1\nBRDA:1,0,0,1\n", "", {true, true, true}, warnings.handler());
  CHECK(to_tracefile(outcome.data) == to_tracefile(outcome.unfiltered));
  check_contains(warnings.of("missing-source"), "a.cpp");
  check_contains(warnings.of("idle-filter"), "no exception branch");
}

TEST_CASE("noise: text that is no program does no harm") {
  for (const char* piece : {"{", "}", "(", ")", "{a,", "if (", "catch", "#if\\", "}catch"}) {
    std::string source = "a ? b : c;\n";
    for (int i = 0; i < 2000; ++i) source += concat(piece, '\n');
    const filtered_coverage outcome =
        filtered("FN:0,f\nDA:0,1\nBRDA:0,0,0,1\nBRDA:1,0,0,1\nBRDA:4000000000,0,0,1\n", source, {true, true});
    CHECK(outcome.data.files().front().branches.size() == 3);
  }
}

}  // namespace noise_test
