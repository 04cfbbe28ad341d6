#include <string>
#include <vector>

#include <covkit/calls/merge.hpp>

#include "support/call_profiles.hpp"

namespace call_merge_test {

using testing::call_sample;
using testing::must;
using testing::outline;
using testing::write_calls;

covkit::result<covkit::call_graph> sum_of(const std::vector<std::string>& texts,
                                          const covkit::call_merge_options& options = {}) {
  covkit::call_merger sum(options);
  for (const std::string& text : texts) COVKIT_TRY(covkit::feed(covkit::callgrind::reader(text), sum));
  return sum.take();
}

TEST_CASE("call merge: order and grouping do not change the bytes written") {
  const std::string a = call_sample("diamond");
  const std::string b = call_sample("parts");
  const std::string c = call_sample("syntax");
  const std::string flat = write_calls(must(sum_of({a, b, c})));
  CHECK(flat == write_calls(must(sum_of({c, b, a}))));
  CHECK(flat == write_calls(must(sum_of({write_calls(must(sum_of({b, c}))), a}))));
  CHECK(flat == write_calls(must(sum_of({a + b + c}))));
}

TEST_CASE("call merge: dropping positions keeps every sum") {
  const std::vector texts{call_sample("syntax"), call_sample("mutual"), call_sample("syntax")};
  CHECK(outline(must(sum_of(texts, {.drop_positions = true}))) == outline(must(sum_of(texts))));
}

TEST_CASE("call merge: a function is its object, full path and name") {
  const std::string text = "events: Ir\nfl=a/u.c\nfn=f\n1 1\nfl=b/u.c\nfn=f\n1 2\nob=lib\nfn=f\n1 3\n";
  CHECK(outline(must(sum_of({text, text}))) == "f=2 f=4 f=6 ");
}

TEST_CASE("call merge: sums stop at the largest count, with a warning") {
  testing::warning_list warnings;
  const std::string text = "events: Ir\nfn=f\n1 0xf000000000000000\n";
  CHECK(must(sum_of({text, text}, {.on_warning = warnings.handler()})).self_costs(0)[0] == covkit::largest_count);
  CHECK_FALSE(warnings.of("saturated").empty());
}

TEST_CASE("call merge: one event cannot have two meanings, and their number is bounded") {
  const std::string derived = "event: S = A\nevents: A\n1 1\n";
  for (const char* other : {"event: S = 2 A\nevents: A\n1 1\n", "events: S\n1 1\n"}) {
    testing::check_fails(sum_of({derived, other}), covkit::error_code::mismatch, "\"S\" has two definitions");
  }
  std::vector<std::string> many(200);
  for (std::size_t i = 0; i < many.size(); ++i) many[i] = covkit::detail::concat("events: e", i, "\n1 1\n");
  testing::check_fails(sum_of(many), covkit::error_code::unsupported, "128 events");
}

}  // namespace call_merge_test
