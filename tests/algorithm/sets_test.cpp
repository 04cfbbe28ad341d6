#include <random>

#include <covkit/algorithm/checksums.hpp>
#include <covkit/algorithm/demangle.hpp>
#include <covkit/algorithm/sets.hpp>

#include "support/coverage.hpp"

namespace sets_test {

using namespace testing;

covkit::coverage section(const std::string& records, const std::string& test_name = "") {
  return parse_tracefile("TN:" + test_name + "\nSF:a.c\n" + records + "end_of_record\n");
}

covkit::coverage random_points(std::mt19937& chance) {
  std::string records;
  for (int n = 1; n < 9; ++n) {
    const auto add = [&](const auto&... parts) {
      if (chance() % 2 == 0) records += covkit::detail::concat(parts..., '\n');
    };
    add("DA:", n, ',', chance() % 2);
    add("FN:", n, ",f", n, "\nFNDA:", chance() % 2, ",f", n);
    add("BRDA:", 1 + n / 3, ",0,", n, ',', chance() % 2);
    add("MCDC:", n, ",1,t,", chance() % 2, ",0,a");
  }
  return section(records);
}

covkit::coverage sum(const covkit::coverage& a, const covkit::coverage& b) {
  return must(covkit::merge(std::vector{a, b}, {.threads = 1}));
}

TEST_CASE("sets: the intersection and the two differences make up the merge") {
  std::mt19937 chance(1);
  for (int round = 0; round < 30; ++round) {
    const covkit::coverage a = random_points(chance);
    const covkit::coverage b = random_points(chance);
    const covkit::coverage both = must(covkit::intersect(a, b));
    CHECK(to_tracefile(both) == to_tracefile(must(covkit::intersect(b, a))));
    CHECK(to_tracefile(sum(both, sum(must(covkit::subtract(a, b)), must(covkit::subtract(b, a))))) ==
          to_tracefile(sum(a, b)));
    CHECK(must(covkit::subtract_covered(a, sum(a, b))).empty());
  }
}

TEST_CASE("sets: subtract_covered keeps what only the left side hit, whatever the test names") {
  const covkit::coverage left = section(
      "FN:1,f\nFNDA:1,f\nFN:2,g\nFNDA:1,g\nBRDA:1,0,0,2\nBRDA:1,0,1,2\nDA:1,5\nDA:2,6\nDA:3,7\nDA:4,0\n", "unit");
  const covkit::coverage right =
      section("FN:9,f\nFNDA:1,f\nFN:2,g\nBRDA:1,0,0,-\nBRDA:1,0,1,1\nDA:1,1\nDA:2,0\n", "system");
  CHECK(to_tracefile(must(covkit::subtract_covered(left, right))) ==
        to_tracefile(section("FN:2,g\nFNDA:1,g\nBRDA:1,0,0,2\nDA:2,6\nDA:3,7\n")));
}

TEST_CASE("sets: records of different test names do not pair, and a warning says so") {
  warning_list warnings;
  const covkit::coverage left = section("DA:1,1\n", "unit");
  const covkit::coverage right = section("DA:1,1\n", "system");
  CHECK(to_tracefile(must(covkit::subtract(left, right, warnings.handler()))) == to_tracefile(left));
  check_contains(warnings.of("test-names-differ"), "a.c");
  CHECK(must(covkit::intersect(left, right)).empty());
}

TEST_CASE("sets: checksums stay with their lines, and two revisions are an error") {
  const covkit::coverage left = section("DA:1,1,x\nDA:2,1,y\n");
  CHECK(to_tracefile(must(covkit::subtract(left, section("DA:1,0\n")))) == to_tracefile(section("DA:2,1,y\n")));
  const covkit::coverage edited = section("DA:1,1,z\n");
  for (const auto& outcome :
       {covkit::intersect(left, edited), covkit::subtract(left, edited), covkit::subtract_covered(left, edited)}) {
    check_fails(outcome, covkit::error_code::mismatch, "a.c");
  }
}

TEST_CASE("checksums: a line's is the MD5 of its text in base64, and a missing source is told") {
  // The digests of "abc" and of "" in RFC 1321.
  const covkit::coverage data = section("DA:0,1\nDA:2,1\nDA:3,0\nDA:9,1\n");
  const auto source = [](std::string_view) { return std::optional<std::string>("first\nabc\r\n\n"); };
  check_contains(to_tracefile(must(covkit::add_checksums(data, source))),
                 "DA:0,1\nDA:2,1,kAFQmDzST7DWlj99KOF/cg\nDA:3,0,1B2M2Y8AsgTpgAmY7PhCfg\nDA:9,1\n");
  warning_list warnings;
  const auto nothing = [](std::string_view) { return std::optional<std::string>(); };
  CHECK(to_tracefile(must(covkit::add_checksums(data, nothing, warnings.handler()))) == to_tracefile(data));
  check_contains(warnings.of("missing-source"), "a.c");
}

TEST_CASE("demangle: the variants of a constructor become one function") {
  const covkit::coverage data =
      section("FN:1,_ZN1AC1Ev\nFNDA:2,_ZN1AC1Ev\nFN:1,_ZN1AC2Ev\nFNDA:3,_ZN1AC2Ev\nFN:2,main\nDA:1,5\n");
  CHECK(points(must(covkit::demangle_functions(data))) ==
        points(section("FN:1,A::A()\nFNDA:5,A::A()\nFN:2,main\nDA:1,5\n")));
}

}  // namespace sets_test
