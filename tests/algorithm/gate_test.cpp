#include <covkit/algorithm/gate.hpp>

#include "support/report_samples.hpp"

namespace gate_test {

using namespace covkit;
using namespace testing;

gate at_least(std::string_view percent, point_kind points = point_kind::lines) {
  return {gate_kind::rate, must(threshold::parse(percent)), points};
}

result<verdict> judged(const findings& found, const std::vector<gate>& gates) { return judge(found, gates); }

TEST_CASE("gates: all are checked, and each failure has its figure, its threshold and its files") {
  const verdict reached =
      must(judged({.compared = sample_change()},
                  {at_least("33.3"), at_least("33.4"), at_least("51", point_kind::branches), {gate_kind::no_loss}}));
  REQUIRE(reached.failures.size() == 3);
  CHECK(reached.failures[0].figure == tally{3, 1});
  CHECK(reached.failures[0].files == std::vector<std::string>{"src/a.c"});
  CHECK(reached.failures[0].message ==
        "1 of 3 changed lines ran: 33.33% is below the required 33.4%; worst: src/a.c (2 missed)");
  CHECK(reached.failures[1].figure == tally{2, 1});
  CHECK(reached.failures[2].message ==
        "coverage was lost (lines: 1, functions: 1, branches: 1); worst: src/a.c (3 lost)");
}

TEST_CASE("gates: nothing passes without evidence") {
  findings found{parse_tracefile("SF:a.c\nDA:1,1\nend_of_record\n")};
  CHECK(must(judged(found, {at_least("100")})).passed());
  check_fails(judged(found, {at_least("0", point_kind::branches)}), error_code::no_data, "no measured branch");
  check_fails(judged(found, {{gate_kind::no_loss}}), error_code::argument, "needs a base");
  found.warnings = {{warning_kind::wrong_root}, {warning_kind::saturated}};
  CHECK(must(judged(found, {at_least("0")})).doubts.size() == 1);
  CHECK(must(judged(found, {})).passed());
}

/// A tracefile's section whose first `hit` of `found` lines ran.
std::string section(std::string_view path, int hit, int found) {
  std::string text = detail::concat("SF:", path, '\n');
  for (int line = 1; line <= found; ++line) text += detail::concat("DA:", line, ',', line <= hit ? 1 : 0, '\n');
  return text + "end_of_record\n";
}

gate with_limit(gate_kind kind, std::string_view percent, std::string component = {}) {
  return {kind, must(threshold::parse(percent)), point_kind::lines, std::move(component)};
}

TEST_CASE("gates: each file must meet its threshold, and the lowest rates are named first") {
  const findings found{parse_tracefile(section("a.c", 4, 4) + section("big.c", 50, 100) + section("small.c", 1, 4))};
  CHECK(must(judged(found, {with_limit(gate_kind::file_rate, "25")})).passed());
  const verdict reached = must(judged(found, {with_limit(gate_kind::file_rate, "50.01")}));
  REQUIRE(reached.failures.size() == 1);
  CHECK(reached.failures[0].files == std::vector<std::string>{"small.c", "big.c"});
  check_contains(reached.failures[0].message, "2 of 3 files are below the required 50.01% of lines");
}

TEST_CASE("gates: a drop compares exactly, and a rise is none") {
  const auto drop = [](const std::string& before, const std::string& now, std::string_view most) {
    return must(judged({.compared = must(compare(parse_tracefile(now), {.base = parse_tracefile(before)}))},
                       {with_limit(gate_kind::drop, most)}));
  };
  // 2/3 - 1/2 is 16.66... points.
  CHECK(drop(section("a.c", 2, 3), section("a.c", 2, 4), "16.667").passed());
  const verdict reached = drop(section("a.c", 2, 3), section("a.c", 2, 4), "16.666");
  REQUIRE(reached.failures.size() == 1);
  check_contains(reached.failures[0].message, "from 66.66% to 50.00%: 16.67 points is more than the allowed 16.666");
  CHECK(drop(section("a.c", 1, 3), section("a.c", 2, 6), "0").passed());
  CHECK(drop(section("a.c", 1, 3), section("a.c", 3, 3), "0").passed());
  // A well-tested file that is gone lowers the rate too.
  CHECK_FALSE(drop(section("a.c", 1, 2) + section("b.c", 2, 2), section("a.c", 1, 2), "24").passed());
}

TEST_CASE("gates: a component is judged by its own files, and needs some") {
  const findings found{
      .compared = must(
          compare(parse_tracefile(section("/r/p/a.c", 3, 4) + section("/r/p/gen.c", 0, 9) + section("/r/u.c", 0, 4)),
                  {.root = "/r", .components = {{"parser", {"p/*"}, {"*/gen.c"}}, {"gone", {"q/*"}}}}))};
  CHECK(must(judged(found, {with_limit(gate_kind::rate, "75", "parser")})).passed());
  const verdict reached = must(judged(found, {with_limit(gate_kind::rate, "76", "parser")}));
  REQUIRE(reached.failures.size() == 1);
  check_contains(reached.failures[0].message, "component parser: 3 of 4 lines");
  check_fails(judged(found, {with_limit(gate_kind::rate, "0", "gone")}), error_code::no_data, "no measured file");
  check_fails(judged(found, {with_limit(gate_kind::rate, "0", "typo")}), error_code::argument, "none of this name");
}

}  // namespace gate_test
