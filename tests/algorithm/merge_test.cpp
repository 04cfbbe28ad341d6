#include <covkit/algorithm/filter.hpp>
#include <covkit/algorithm/summary.hpp>

#include "support/coverage.hpp"
#include "support/random_tracefile.hpp"

namespace merge_test {

using namespace covkit;
using namespace testing;

coverage sum_of(const std::vector<coverage>& parts, std::size_t threads = 1) { return must(merge(parts, {threads})); }

TEST_CASE("merge: counts are the sums, and neither order, grouping nor threads change the bytes written") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    tracefile_maker maker(seed);
    const coverage a = parse_tracefile(maker.next());
    const coverage b = parse_tracefile(maker.next());
    const coverage c = parse_tracefile(maker.next());
    CHECK(counts_of(sum_of({a, b, c})) == maker.expected());
    const std::string bytes = to_tracefile(sum_of({a, b, c}));
    CHECK(to_tracefile(sum_of({c, b, a}, 3)) == bytes);
    CHECK(to_tracefile(sum_of({parse_tracefile(to_tracefile(sum_of({c, a}))), b}, 2)) == bytes);

    point_counts doubled = counts_of(a);
    for (auto& point : doubled) point.second *= 2;
    CHECK(counts_of(sum_of({a, a})) == doubled);
  }
}

TEST_CASE("merge: many short records add up against a long one") {
  std::string text = "SF:a\n";
  for (int line = 2; line <= 200; line += 2) text += detail::concat("DA:", line, ",1\n");
  for (int line = 300; line > 0; --line) text += detail::concat("end_of_record\nSF:a\nDA:", line, ",1\n");
  const coverage data = parse_tracefile(text + "end_of_record\n");
  const auto lines = data.files()[0].lines;
  CHECK(lines.size() == 300);
  for (std::size_t i = 0; i < lines.size(); ++i)
    CHECK(lines.counts[i] == (lines.keys[i] <= 200 && lines.keys[i] % 2 == 0 ? 2 : 1));
}

TEST_CASE("merge: two revisions of a file are an error, under any test names, and the failed record adds nothing") {
  const coverage first = parse_tracefile("SF:a\nVER:1\nDA:1,1,x\nend_of_record\n");
  for (const std::string_view other :
       {"TN:t\nSF:a\nVER:2\nDA:2,1\nend_of_record\n", "SF:a\nDA:0,1,z\nDA:1,1,y\nend_of_record\n"}) {
    merger sum;
    must(feed(first.read(), sum));
    check_fails(copy(lcov::reader(other), sum), error_code::mismatch, "different revisions");
    CHECK(to_tracefile(sum.take()) == to_tracefile(first));
    check_fails(merge(std::vector{first, parse_tracefile(other)}, {2}), error_code::mismatch, "different revisions");
  }
}

TEST_CASE("filters: extract and remove partition the input") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    const std::string text = tracefile_maker(seed).next();
    const coverage all = parse_tracefile(text);
    const coverage kept = must(collect(lcov::reader(text) | extract({"/src/*", "*1.c"})));
    const coverage rest = must(collect(all.read() | covkit::remove({"/src/*", "*1.c"})));
    CHECK(to_tracefile(sum_of({kept, rest})) == to_tracefile(all));
    for (const file_view& file : rest.files()) CHECK(file.path == "/tests/0.c");
    CHECK(kept.find("/tests/0.c").empty());
  }
}

TEST_CASE("filters: an unwanted section is never parsed, through any chain of adaptors") {
  warning_list heard;
  lcov::reader sections("SF:/b/x.c\nDA:1,junk\nend_of_record\nSF:/b/y.c\nDA:1,2\nend_of_record\n");
  std::string out;
  must(copy(sections | remap({{"/b/", "src"}}) | extract({"./src/*", "never"}, heard.handler()) |
                keep_if([](std::string_view path) { return path != "src/x.c"; }),
            lcov::writer(out)));
  CHECK(out == "TN:\nSF:src/y.c\nDA:1,2\nLF:1\nLH:1\nend_of_record\n");
  check_contains(heard.of("unused-pattern"), "the pattern \"never\" matches no");
}

TEST_CASE("filters: the first mapping that matches at a path boundary applies") {
  const detail::path_mapper map({{"/src/app", "/a"}, {"/src", ""}, {"C:\\w", "/c"}, {"", "/root"}});
  CHECK(map("/src/app/x.c") == "/a/x.c");
  CHECK(map("/src/app2/x.c") == "app2/x.c");
  CHECK(map("/srcs/x.c") == "/srcs/x.c");
  CHECK(map("C:\\w\\x.c") == "/c/x.c");
  CHECK(map("C:\\w\\d\\x.c") == "/c/d/x.c");
  CHECK(map("lib/x.c") == "/root/lib/x.c");
}

TEST_CASE("summary: a line counts once over all test names") {
  const coverage data =
      parse_tracefile("TN:a\nSF:x\nDA:1,0\nDA:2,0\nend_of_record\nTN:b\nSF:x\nDA:1,1\nend_of_record\n");
  CHECK(data.find("x").size() == 2);
  CHECK(summarize(data).lines == tally{2, 1});
}

TEST_CASE("thresholds: the comparison is exact") {
  const auto passes = [](std::string_view percent, tally rate) {
    return must(threshold::parse(percent)).is_met_by(rate);
  };
  CHECK_FALSE(passes("90", {2500, 2249}));
  CHECK(passes("90%", {10, 9}));
  CHECK(passes("63.63", {11, 7}));
  CHECK_FALSE(passes("63.64", {11, 7}));
  CHECK(passes("33.333333333333333333333333", {3, 1}));
  CHECK_FALSE(passes("33.333333333333333333333334", {3, 1}));
  CHECK(passes("100.0", {5, 5}));
  CHECK_FALSE(passes(".5", {1000, 4}));
  for (const std::string_view bad : {"", ".", "89,5", "-1", "100.1", "101", "1e2", "nan", "9.x"}) {
    check_fails(threshold::parse(bad), error_code::argument, "from 0 to 100");
  }
}

}  // namespace merge_test
