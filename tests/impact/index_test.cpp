#include <algorithm>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <covkit/algorithm/comparison.hpp>
#include <covkit/algorithm/demangle.hpp>
#include <covkit/algorithm/test_index.hpp>
#include <covkit/format/snapshot/reader.hpp>
#include <covkit/impact/suite.hpp>
#include <covkit/impact/tests.hpp>
#include <covkit/model/detail/coverage_subset.hpp>

#include "support/coverage.hpp"
#include "support/snapshots.hpp"

namespace impact_index_test {

using namespace covkit;
using namespace testing;

/// The runs of one build. The first has no test name, and the names sort in another order than the runs.
std::vector<coverage> random_runs(unsigned seed, unsigned count) {
  std::vector<coverage> runs;
  for (unsigned run = 0; run < count; ++run) {
    const std::string name = run == 0 ? "" : "t" + std::to_string(run * 37 % 101);
    runs.push_back(with_test_name(random_coverage(seed, 1000 * seed + run, 8), name));
  }
  return runs;
}

/// The points that have a count, as numbers. All runs of a build have the same points.
std::set<std::size_t> hits_of(const coverage& run) {
  std::set<std::size_t> hits;
  std::size_t point = 0;
  for (const file_view& file : run.files()) {
    detail::for_each_kind([&](auto kind) {
      for (std::size_t i = 0; i < kind.of(file).size(); ++i, ++point) {
        if (kind.of(file).counts[i] != 0) hits.insert(point);
      }
    });
  }
  return hits;
}

TEST_CASE("index: a comparison of one coverage sums test names, and keeps an index that the coverage has") {
  const coverage named = parse_tracefile(
      "TN:a\nSF:x.c\nDA:1,2\nDA:2,0\nend_of_record\n"
      "TN:b\nSF:./y/../x.c\nDA:1,3\nDA:2,1\nend_of_record\n");
  const comparison summed(named);
  const comparison indexed(index_tests(named));
  for (const comparison& each : {summed, indexed}) {
    REQUIRE(each.files().size() == 1);
    CHECK(each.files()[0].now.lines.counts[0] == 5);
  }
  CHECK(summed.tests().empty());
  CHECK(tests_of(indexed.files()[0].now, point_kind::lines, 0).names() == std::vector<std::string_view>{"a", "b"});
  CHECK(tests_of(indexed.files()[0].now, point_kind::lines, 1).names() == std::vector<std::string_view>{"b"});
}

TEST_CASE("index: each test has the points that its own run has, of every kind, and the counts are the sum") {
  for (unsigned seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    const std::vector<coverage> runs = random_runs(seed, seed == 0 ? 80 : 6);
    const coverage named = must(merge(runs));
    const coverage all = index_tests(named);
    CHECK(all.tests().size() == runs.size() - 1);
    CHECK(every_field(forget_test_names(all)) == every_field(forget_test_names(named)));
    for (std::size_t i = 1; i < runs.size(); ++i) {
      CHECK(hits_of(must(covered_by(all, runs[i].files()[0].test_name))) == hits_of(runs[i]));
    }
    const file_view& file = all.files()[0];
    for (std::size_t i = 0; i < file.lines.size(); ++i) {
      CHECK(tests_of(file, point_kind::lines, i).ran_outside_tests() == (runs[0].files()[0].lines.counts[i] != 0));
    }
  }
}

TEST_CASE("index: parts merge to the same snapshot in any order and grouping") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    std::vector<coverage> parts = random_runs(seed, 7);
    parts.push_back(with_test_name(random_coverage(seed, 5, 8), parts[1].files()[0].test_name));
    const coverage whole = index_tests(must(merge(parts)));
    std::mt19937 random(seed);
    while (parts.size() > 1) {
      std::shuffle(parts.begin(), parts.end(), random);
      const std::string stored = to_snapshot(index_tests(parts.back()));
      parts.pop_back();
      const coverage pair[] = {index_tests(parts.back()), must(collect(snapshot::reader(stored)))};
      parts.back() = must(merge(pair, {.threads = 1 + seed % 2}));
    }
    CHECK(every_field(parts[0]) == every_field(whole));
    CHECK(to_snapshot(parts[0]) == to_snapshot(whole));
  }
}

TEST_CASE("index: the points that a filter leaves keep their tests") {
  const auto odd_lines = [](const coverage& data) {
    detail::coverage_subset kept(data);
    for (const file_view& file : data.files())
      kept.add(file, [](const auto& key) { return detail::line_of(key) % 2 != 0; });
    return std::move(kept).take();
  };
  const coverage named = must(merge(random_runs(3, 6)));
  CHECK(to_snapshot(odd_lines(index_tests(named))) == to_snapshot(index_tests(odd_lines(named))));
}

TEST_CASE("index: a function keeps its tests when it is demangled, and variants that become one unite theirs") {
  const coverage data =
      index_tests(parse_tracefile("TN:a\nSF:x.cpp\nFN:1,_ZN1AD1Ev\nFNDA:1,_ZN1AD1Ev\nend_of_record\n"
                                  "TN:b\nSF:x.cpp\nFN:1,_ZN1AD2Ev\nFNDA:1,_ZN1AD2Ev\nend_of_record\n"));
  const coverage plain = must(demangle_functions(data));
  CHECK(tests_of(plain.files()[0], point_kind::functions, 0).names() == std::vector<std::string_view>{"a", "b"});
}

TEST_CASE("suite: a minimal set loses no point and has no spare test, and a redundant test has no point of its own") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    std::vector<std::set<unsigned>> lines(20);
    std::string text;
    for (std::size_t test = 0; test < lines.size(); ++test) {
      text += detail::concat("TN:", static_cast<char>('a' + test), "\nSF:a.c\nDA:99,0\n");
      for (auto left = random() % 9; left != 0; --left) lines[test].insert(1 + static_cast<unsigned>(random() % 30));
      for (const unsigned line : lines[test]) text += detail::concat("DA:", line, ",1\n");
      text += "end_of_record\n";
    }
    const auto covered = [&](const std::vector<std::string>& tests, const std::string& without = {}) {
      std::set<unsigned> all;
      for (const std::string& test : tests) {
        const std::set<unsigned>& own = lines[static_cast<std::size_t>(test[0] - 'a')];
        if (test != without) all.insert(own.begin(), own.end());
      }
      return all.size();
    };
    const coverage data = index_tests(parse_tracefile(text));
    const std::vector<std::string> all(data.tests().begin(), data.tests().end());
    const std::vector<std::string> minimal = must(minimal_tests(data)).names;
    CHECK(covered(minimal) == covered(all));
    for (const std::string& test : minimal) CHECK(covered(minimal, test) < covered(all));
    std::vector<std::string> redundant;
    for (const test_share& each : must(share_of_each_test(data))) {
      CHECK(each.points == covered({each.name}));
      CHECK(each.own_points == covered(all) - covered(all, each.name));
      if (each.own_points == 0) redundant.push_back(each.name);
    }
    CHECK(all.size() == lines.size());
    CHECK(must(redundant_tests(data)).names == redundant);
  }
}

}  // namespace impact_index_test
