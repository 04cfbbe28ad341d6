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
  CHECK(reached.failures[0].message == "1 of 3 changed lines ran: 33.33% is below the required 33.4%");
  CHECK(reached.failures[1].figure == tally{2, 1});
  CHECK(reached.failures[2].message == "coverage was lost (lines: 1, functions: 1, branches: 1)");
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

}  // namespace gate_test
