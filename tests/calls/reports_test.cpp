#include <string>

#include <covkit/calls/dot.hpp>
#include <covkit/calls/json.hpp>
#include <covkit/calls/table.hpp>

#include "support/call_profiles.hpp"

namespace call_reports_test {

using covkit::call_direction;
using testing::arc_text;
using testing::check_contains;
using testing::must;

covkit::call_coverage analysed(const std::string& text, std::string_view root,
                               call_direction direction = call_direction::called) {
  const auto flow = must(covkit::call_flow::of(must(testing::read_calls(text))));
  return {flow, must(flow.find(root)), direction};
}

struct reports {
  std::string table, tsv, json, dot;

  template <class Result>
  explicit reports(const Result& result, covkit::call_report_options options = {}) {
    must(covkit::text::write(result, table, options));
    must(covkit::tsv::write(result, tsv, options));
    must(covkit::json::write(result, json, options));
    must(covkit::dot::write(result, dot, options));
  }
};

// A quarter of the cost reaches leaf directly, and half through mid.
std::string triangle() {
  return "events: Ir\n" + arc_text("main", "leaf", 25) + arc_text("main", "mid", 75) + arc_text("mid", "leaf", 50, 2) +
         testing::self_text("mid", 25) + testing::self_text("leaf", 75) + arc_text("mid", "mid", 5);
}

TEST_CASE("call reports: each form has the rows, and all but TSV say what they are worth") {
  const reports all(analysed(triangle(), "main"));
  check_contains(all.table,
                 "inclusive    self  calls  distance  median  mode  1      8  function\n"
                 "   75.00%  75.00%      3       1-2       2     2  ▄█······  leaf\n"
                 "   75.00%  25.00%      1         1       1     1  █·······  mid  (calls itself)\n");
  CHECK(all.tsv ==
        "function\tinclusive\tself\tcalls\tmin_distance\tmax_distance\tmedian\tmode\n"
        "leaf\t0.75\t0.75\t3\t1\t2\t2\t2\nmid\t0.75\t0.25\t1\t1\t1\t1\t1\n");
  check_contains(all.json, "\"mode\":2,\"inclusive_histogram\":[0,0.25,0.5,0,");
  check_contains(all.dot, "n2 -> n0 [label=\" 50.00%\"");
  for (const std::string& text : {all.table, all.json, all.dot}) {
    check_contains(text, "proportional estimates");
    check_contains(text, "upper bound");
  }
  check_contains(reports(analysed(triangle(), "leaf", call_direction::callers)).dot, "n2 -> n0 [label=\" 66.67%\"");
}

TEST_CASE("call reports: a limit keeps the heaviest rows, and the picture stays in one piece") {
  const reports all(analysed(testing::call_sample("layers"), "main"), {.limit = 1});
  check_contains(all.table, "sink\nand ");
  check_contains(all.dot, "style=dashed");
}

TEST_CASE("call reports: cycles, equal names, great depths and empty results are explained") {
  check_contains(reports(analysed(testing::call_sample("mutual-flat"), "ping")).table, "use the root <cycle ping>.");
  const reports callers(analysed(testing::call_sample("mutual-flat"), "pong_leaf", call_direction::callers));
  check_contains(callers.table, "pong  in <cycle ping>\n");
  check_contains(callers.table, "(below main) [mutual]");
  check_contains(reports(analysed(testing::call_sample("chain"), "main")).table, "39+  function");
  const reports nothing(analysed("events: Ir\nfn=f\n1 0\n", "f"));
  check_contains(nothing.table, "no cost in this event");
  check_contains(nothing.json, "\"rows\":[\n]}");
}

TEST_CASE("call reports: a name stays text") {
  const reports all(analysed("events: Ir\n" + arc_text("main", "a\"\\N\t&lt;\xff", 1), "main"));
  check_contains(all.tsv, "a\"\\N\\x09&lt;\xff\t1\t");
  check_contains(all.json, "\"a\\\"\\\\N\\u0009&lt;\xEF\xBF\xBD\"");
  check_contains(all.dot, "\"a\\\"\\\\N\\\\x09&amp;lt;\xEF\xBF\xBD\\n");
}

TEST_CASE("call reports: reach is shown as chains") {
  const auto flow = must(covkit::call_flow::of(testing::sample_calls("dispatch")));
  const reports all(must(covkit::call_reach::of(flow, "handle_b", "test_*")));
  check_contains(all.table, "\ntest_a -> dispatch -> handle_b\ntest_b -> dispatch -> handle_b\n");
  check_contains(all.tsv, "\ntest_b\t2\ttest_b -> dispatch -> handle_b\n");
  check_contains(all.json, "\"distance\":2,\"chain\":[\"test_a\",\"dispatch\",\"handle_b\"]},\n");
  CHECK(all.dot.find("label=\"dispatch\"") == all.dot.rfind("label=\"dispatch\""));
  for (const std::string& text : {all.table, all.json, all.dot}) check_contains(text, "upper bound");
}

}  // namespace call_reports_test
