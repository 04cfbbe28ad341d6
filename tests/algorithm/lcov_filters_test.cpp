#include <covkit/algorithm/lcov_filters.hpp>

#include "support/coverage.hpp"

namespace lcov_filters_test {

using namespace testing;

void check_filter(const covkit::lcov_filter_options& options, const std::string& source, const std::string& dropped,
                  const std::string& kept) {
  const auto file = [](const std::string& records) {
    return parse_tracefile("SF:a.cpp\n" + records + "end_of_record\n");
  };
  const auto text = [&](std::string_view) { return std::optional(source); };
  CHECK(points(covkit::apply_lcov_filters(file(dropped + kept), text, options)) == points(file(kept)));
}

TEST_CASE("lcov filters: a branch is an orphan only if its block has no other") {
  check_filter({.orphan = true}, "", "BRDA:1,0,0,1\n", "BRDA:1,1,0,1\nBRDA:1,1,1,0\nDA:1,1\n");
}

TEST_CASE("lcov filters: a throw takes the return of its call along, and no other branch") {
  check_filter({.throwing_calls = true}, "", "BRDA:1,f0,0,1\nBRDA:1,e0,1,0\nBRDA:2,e0,0,0\n",
               "BRDA:1,0,2,1\nBRDA:1,f0,3,0\nDA:1,1\n");
}

TEST_CASE("lcov filters: a single condition goes only where branches say the same") {
  check_filter({.single_condition = true}, "", "MCDC:1,1,t,1,0,a\nMCDC:1,1,f,0,0,a\n",
               "BRDA:1,0,0,1\nBRDA:1,0,1,0\nMCDC:2,1,t,1,0,b\nMCDC:2,1,f,0,0,b\nDA:1,1\nDA:2,1\n");
}

TEST_CASE("lcov filters: comments are blank, whatever the line ends, and a string is not") {
  check_filter({.blank = true}, "\xEF\xBB\xBF/* a\r\n b */\r\n\"//\"\r\n\r\n", "DA:1,0\nDA:2,0\n",
               "DA:3,0\nDA:4,1\nDA:9,0\n");
}

TEST_CASE("lcov filters: a closing brace stays if its count says something") {
  check_filter({.closing_brace = true}, "f();\n} // same\nwhile (g());\n}\nif (a)\n{\n}\nreturn;\n}\n",
               "DA:2,2\nDA:9,0\n", "DA:1,2\nDA:3,9\nDA:4,3\nDA:5,1\nDA:7,0\nDA:8,1\n");
}

TEST_CASE("lcov filters: an initializer line has literals and no name") {
  check_filter({.initializer = true}, "{\"a;\", 0x1F},\n-1.5e3f\nx1,\n},\n1;", "DA:1,0\nDA:2,1\n",
               "DA:3,1\nDA:4,1\nDA:5,1\n");
}

TEST_CASE("lcov filters: a function is trivial only if its own body is empty") {
  check_filter({.trivial_below = 5}, "a::a() {\n}\nb::b() : n(1) {}\nvoid f() { while (g()) {} }\n",
               "FN:1,a\nDA:1,1\nDA:2,1\n", "FN:3,b\nFN:4,f\nDA:3,1\nDA:4,1\n");
}

}  // namespace lcov_filters_test
