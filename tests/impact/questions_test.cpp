#include <string>
#include <utility>

#include <covkit/impact/tests.hpp>

#include "support/coverage.hpp"

namespace impact_questions_test {

using namespace covkit;
using namespace testing;

std::string text_of(const test_selection& chosen, selection_format format = selection_format::names) {
  std::string text;
  must(write_selection(chosen, format, text));
  return text;
}

TEST_CASE("tests: lines give the tests that ran any of them, and a place without code or a wrong file says so") {
  const coverage data = parse_tracefile(
      "TN:b\nSF:/p/src/a.c\nDA:1,1\nDA:2,0\nDA:5,0\nend_of_record\nTN:a\nSF:/p/src/a.c\nDA:1,3\nDA:2,1\nend_of_record\n"
      "TN:\nSF:/p/src/a.c\nDA:7,1\nend_of_record\n");
  const auto ask = [&](line_range lines) { return must(tests_of_lines(data, "./src/a.c", lines, "/p")); };
  CHECK(text_of(ask({1, 1})) == "a\nb\n");
  CHECK(text_of(ask({2, 6})) == "a\n");
  CHECK(ask({5, 5}).names.size() + ask({5, 5}).notes.size() == 0);
  check_contains(text_of(ask({3, 4}), selection_format::json), "no code is measured here");
  check_contains(text_of(ask({7, 7}), selection_format::json), "outside any test");
  check_fails(tests_of_lines(data, "a.c", {1, 1}, "/p"), error_code::argument, "no file a.c, but it has src/a.c");
  check_fails(tests_of_lines(forget_test_names(data), "/p/src/a.c", {1, 1}), error_code::no_data,
              "which test ran what");
}

TEST_CASE("tests: a function is named by its symbol, or by as much of its source name as is needed") {
  const std::pair<char, std::string_view> symbols[] = {{'a', "_ZN4json5parseEPKc"}, {'b', "_ZN4json5parseIiEEvT_"},
                                                       {'c', "_Z7reparsev"},        {'d', "lib.c:parse"},
                                                       {'e', "_ZN3BoxC2Ev"},        {'f', "_ZN3BoxD2Ev"},
                                                       {'g', "_ZNK3BoxltERKS_"},    {'h', "_ZN3Box4nameB5cxx11Ev"}};
  std::string text;
  for (const auto& [test, symbol] : symbols) {
    text += detail::concat("TN:", test, "\nSF:a.cpp\nFN:1,", symbol, "\nFNDA:1,", symbol, "\nend_of_record\n");
  }
  const coverage data = parse_tracefile(text);
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"parse", "a\nb\nd\n"}, {"json::parse", "a\nb\n"}, {"json::parse(char const *)", "a\n"},
      {"parse<int>", "b\n"},  {"_Z7reparsev", "c\n"},    {"Box::Box", "e\n"},
      {"~Box", "f\n"},        {"operator<", "g\n"},      {"Box::name", "h\n"}};
  for (const auto& [name, tests] : cases) CHECK(text_of(must(tests_of_function(data, name))) == tests);
  check_fails(tests_of_function(data, "arse"), error_code::argument, "no function");
}

TEST_CASE("selection: patterns are escaped, match nothing if it is empty, and match unknown tests if it is all") {
  using enum selection_format;
  const test_selection odd{{"A/B.c/0", "x (1+1):-*"}};
  CHECK(text_of(odd, ctest) == "^(A/B\\.c/0|x \\(1\\+1\\):-\\*)$\n");
  CHECK(text_of(odd, gtest) == "A/B.c/0:x (1+1)???\n");
  CHECK(text_of({}, ctest) + text_of({}, gtest) == "^$\n-*\n");
  const test_selection all{{"a"}, 1, true};
  CHECK(text_of(all, ctest) + text_of(all, gtest) == ".\n*\n");
  std::string text;
  check_fails(write_selection({{"a\nb"}}, names, text), error_code::unsupported, "line break");
  check_fails(write_selection({{std::string(40000, 'x')}}, ctest, text), error_code::unsupported, "too long");
}

}  // namespace impact_questions_test
