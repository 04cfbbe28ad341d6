#include <covkit/algorithm/detail/code_outline.hpp>

#include "support/checks.hpp"

namespace source_scanner_test {

using namespace covkit::detail;

TEST_CASE("scanner: comments and strings are blanked by the rules of each language") {
  // In each text, every "no" is in a comment or a string, and every "yes" is not.
  const std::string_view cases[][2] = {
      {"a.c", "yes /* no \" */ yes // no \\\n no\n yes \"no \\\" /* no\" yes '\"' yes"},
      {"a.cpp", "1'000 yes /* no */ u8R\"x(no )\" no\n no)x\" yes u8'\"' yes\n#error don't\nyes"},
      {"a.rs", "/* no /* no */ no */ yes<'a>(yes: &'a yes) r#\"no \" no\"# yes '\"' yes \"no\nno\" yes"},
      {"a.go", "`no \\` yes `\nno` yes"},
      {"A.java", "\"\"\"\nno \" no\"\"\" yes"},
      {"a.ts", "yes = /no[/\"]no/; yes / 2 / yes; `no ${f(`no`)} no` yes // no"},
      {"a.py", "yes // yes # no '\n'''no\n' no''' yes \"# no\" yes"},
      {"a.sh", "$# yes ${#yes} # no"}};
  for (const auto& each : cases) {
    const std::string_view text = each[1];
    const std::string blanked = blank_source(text, language_of(each[0]).syntax, blanking::comments_and_strings);
    INFO(blanked);
    REQUIRE(blanked.size() == text.size());
    CHECK_FALSE(contains(blanked, "no"));
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '\n' || text[at] == 'y') CHECK(blanked[at] == text[at]);
      CHECK(blank_source(text.substr(0, at), language_of(each[0]).syntax, blanking::comments_and_strings).size() == at);
    }
  }
  CHECK(blank_source("f(\"//\"); // x", source_syntax::c, blanking::comments) == "f(\"//\");     ");
}

TEST_CASE("outline: code that runs is told from declarations and data") {
  // The lines that end in "@" run.
  const std::string_view cases[][2] = {
      {"a.h",
       "#ifndef A\n#define F(x) \\\n do { f(x); } while (0)\nextern \"C\" {\nint f(int);\n"
       "struct __attribute__((packed)) s {\n int n = 0;\n int (*call)(void);\n};\nenum e { a = F(1) };\n}\n#endif"},
      {"a.hpp",
       "namespace n {\ntemplate <class T = int> class API(x) c : b<decltype(f())> {\n c() = default;\n"
       " bool operator<(c) const {@\n return true;@\n }\n c(int x) : n(x) {}@\n};\n}"},
      {"a.cpp",
       "int t[] = {\n {1, F(2)},\n};\nstruct s* make(void)\n{@\n#if 0\n f();\n#else\n g();@\n#endif\n}\n"
       "auto f = [](int) {@\n g();@\n};\nint n;"},
      {"a.rs", "use a::{b, c};\ntrait T {\n fn f(&self);\n}\nimpl S {\n fn g(a: [u8; 4]) {@\n h()@\n }\n}"},
      {"a.go", "type F func()\ntype S struct {\n n int\n}\nfunc (s S) f(\n a int,\n) {@\n g()@\n}"},
      {"A.java", "import a.B;\ninterface I {\n void f();\n}\n@X(1) class A {\n void f() throws E {@\n g();@\n }\n}"},
      {"a.ts", "import {\n a,\n} from 'a';\nexport interface I {\n n: number;\n}\nexport const n = a();@"},
      {"a.py", "\"\"\"Words\nand words.\"\"\"\n# x\nx = 1@"}};
  for (const auto& each : cases) {
    std::string text;
    std::vector<bool> expected;
    for (std::string_view rest = each[1]; !rest.empty();) {
      const std::string_view line = take_until(rest, '\n');
      expected.push_back(line.ends_with('@'));
      text += concat(line.substr(0, line.size() - (expected.back() ? 1 : 0)), '\n');
    }
    INFO(text);
    const std::string blanked = blank_source(text, language_of(each[0]).syntax, blanking::comments_and_strings);
    CHECK(outline_code(blanked, each[0], true).runs == expected);
  }
}

}  // namespace source_scanner_test
