#include <atomic>

#include "support/coverage.hpp"

namespace merger_test {

using namespace testing;

const std::string first = "SF:a.c\nDA:1,1\nend_of_record\nSF:z.c\nVER:1\nFN:1,f\nFNDA:1,f\nDA:1,1,x\nend_of_record\n";

TEST_CASE("merger: add() takes a whole input or nothing") {
  covkit::merger sum;
  must(sum.add(covkit::lcov::reader(first)));
  const std::string before = to_tracefile(sum.sum_so_far());
  const std::string start = "SF:a.c\nDA:1,5\nend_of_record\nSF:new.c\nVER:7\nDA:1,5\nend_of_record\nSF:z.c\n";
  for (const char* end : {"DA:1,", "VER:2\nDA:1,1\nend_of_record\n", "DA:1,1,y\nend_of_record\n"}) {
    const std::string bad = start + end;
    CHECK_FALSE(static_cast<bool>(sum.add(covkit::lcov::reader(bad))));
    if (const auto whole = covkit::collect(covkit::lcov::reader(bad))) CHECK_FALSE(static_cast<bool>(sum.add(*whole)));
    CHECK(to_tracefile(sum.sum_so_far()) == before);
  }
  must(sum.add(parse_tracefile("SF:new.c\nVER:8\nDA:1,5\nend_of_record\n")));
}

TEST_CASE("merger: the sum so far owes nothing to the merger, which goes on") {
  covkit::coverage early;
  {
    covkit::merger sum;
    CHECK(sum.sum_so_far().empty());
    must(sum.add(covkit::lcov::reader(first)));
    early = sum.sum_so_far();
    must(sum.add(early));
    CHECK(to_tracefile(sum.take()) == to_tracefile(parse_tracefile(first + first)));
  }
  CHECK(to_tracefile(early) == to_tracefile(parse_tracefile(first)));
}

TEST_CASE("merger: a record with points out of order or twice adds up right, and one that lacks a count fails") {
  const std::vector<std::uint32_t> unsorted{9, 2, 5, 2};
  const std::vector<std::uint32_t> sorted{2, 5, 7, 9};
  const std::vector<covkit::function> functions{{"f", 1}, {"g", 2}, {"f", 1}, {"e", 1}};
  const std::vector<std::uint64_t> ones(4, 1);
  covkit::merger sum;
  must(sum.put({.path = "a.c", .lines = {unsorted, ones}, .functions = {functions, ones}}));
  must(sum.put({.path = "a.c", .lines = {sorted, ones}}));
  must(sum.put({.path = "a.c", .lines = {unsorted, ones}}));
  check_fails(sum.put({.path = "a.c", .lines = {sorted, {}}}), covkit::error_code::argument, "one count for each line");
  const std::string text = to_tracefile(sum.take());
  check_contains(text, "DA:2,5\nDA:5,3\nDA:7,1\nDA:9,3\nLF:4\n");
  check_contains(text, "FNDA:1,e\nFNDA:2,f\nFNDA:1,g\n");
}

TEST_CASE("merge: the caller's executor is offered the work, and may drop it") {
  std::atomic<int> offers{0};
  const std::vector<covkit::coverage> parts(2, parse_tracefile(first));
  const auto sum = must(covkit::merge(parts, {.threads = 2, .executor = [&](const auto&) { ++offers; }}));
  CHECK(offers > 0);
  CHECK(to_tracefile(sum) == to_tracefile(parse_tracefile(first + first)));
}

}  // namespace merger_test
