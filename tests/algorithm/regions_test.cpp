#include <covkit/algorithm/compare.hpp>
#include <covkit/algorithm/diff.hpp>
#include <covkit/algorithm/markers.hpp>
#include <covkit/algorithm/sets.hpp>
#include <covkit/algorithm/summary.hpp>

#include "support/coverage.hpp"

namespace regions_test {

using covkit::code_region;
using covkit::tally;
using namespace testing;

template <class Key>
covkit::coverage made_of(const std::vector<Key>& keys, const std::vector<std::uint64_t>& counts) {
  covkit::file_view file{.path = "a.c"};
  covkit::detail::column_of<Key>(file) = {keys, counts};
  covkit::merger sum;
  must(sum.put(file));
  return sum.take();
}

covkit::coverage sum_of(const std::vector<covkit::coverage>& parts) { return must(covkit::merge(parts)); }

const code_region body{1, 10, 4, 2};
const code_region arm{2, 12, 2, 15};
const code_region in_macro{2, 12, 2, 15, 1};

TEST_CASE("regions: they merge by extent and index, each before those inside it") {
  const code_region head{1, 10, 1, 14};
  const covkit::coverage first = made_of<code_region>({arm, head, body}, {0, 1, 2});
  const covkit::coverage sum = sum_of({first, first, made_of<code_region>({body, in_macro}, {3, 0})});
  const auto regions = sum.files()[0].regions;
  CHECK(std::vector(regions.keys.begin(), regions.keys.end()) == std::vector{body, head, arm, in_macro});
  CHECK(regions.counts[0] == 7);
  CHECK(covkit::summarize(sum).regions == tally{4, 2});
  CHECK(to_tracefile(sum).empty());
}

TEST_CASE("regions: markers, diffs, sets and comparisons go by the line on which they start") {
  const covkit::coverage data = made_of<code_region>({body, arm}, {1, 0});
  const auto source = [](std::string_view) { return std::optional<std::string>("\n// LCOV_EXCL_LINE\n"); };
  CHECK(covkit::summarize(covkit::apply_markers(data, source)).regions == tally{1, 1});
  CHECK(covkit::summarize(must(covkit::diff(data, {{{"a.c", "a.c", {{2, 0, 2, 1}}}}}))).regions == tally{1, 0});
  CHECK(covkit::summarize(must(covkit::subtract(data, made_of<code_region>({body}, {0})))).regions == tally{1, 0});
  const covkit::coverage base = made_of<code_region>({{1, 12, 1, 15}}, {1});
  const covkit::patch line_added_above{{{"a.c", "a.c", {{1, 0, 1, 1}}}}};
  const auto compared = must(covkit::compare(data, {.base = base, .patch = line_added_above}));
  CHECK(compared.counts().regions[covkit::category::lost] == 1);
}

TEST_CASE("branches: a folded one is in no rate but in the tracefile, unless some instance can take it") {
  const covkit::branch open{
      .line = 1, .columns = covkit::column_range::of(5, 9), .sense = covkit::branch_sense::when_true};
  const covkit::coverage folded = made_of<covkit::branch>({{.line = 1, .folded = true}}, {0});
  CHECK(covkit::summarize(folded).branches == tally{});
  check_contains(to_tracefile(folded), "BRDA:1,0,0,0\nBRF:1\n");
  const covkit::coverage other = made_of<covkit::branch>({open}, {0});
  for (const covkit::coverage& sum : {sum_of({folded, other}), sum_of({other, folded})}) {
    CHECK(sum.files()[0].branches.keys[0] == open);
  }
  CHECK(covkit::column_range::of(5, 70000) == covkit::column_range{});
}

TEST_CASE("branches: named ones pair by position and keep their order") {
  const auto section = [](const std::string& records) {
    return parse_tracefile("SF:a.c\n" + records + "end_of_record\n");
  };
  const covkit::coverage first = section("BRDA:6,f0,8 -> 9,1\nBRDA:7,0,x,1\nBRDA:6,0,8 -> 10,0\n");
  const covkit::coverage second = section("BRDA:6,f0,9 -> 10,2\nBRDA:6,0,9 -> 11,5\n");
  check_contains(to_tracefile(sum_of({first, second})), "BRDA:6,f0,8 -> 9,3\nBRDA:6,0,8 -> 10,5\nBRDA:7,0,x,1\n");
  CHECK(to_tracefile(sum_of({first, second})) == to_tracefile(sum_of({second, first})));
  // Version 0.1.0 wrote named branches between the numbers 0 and 1.
  check_contains(points(section("BRDA:1,0,0,1\nBRDA:1,0,a,2\nBRDA:1,0,1,3\n")), "0,0,1\nBRDA:1,0,1,2\nBRDA:1,0,2,3\n");
  const auto by_name = made_of<covkit::branch>(
      {{.line = 1, .text = "z"}, {.line = 1, .text = "a"}, {.line = 1, .text = "z"}}, {1, 2, 4});
  check_contains(to_tracefile(by_name), "BRDA:1,0,z,5\nBRDA:1,0,a,2\n");
}

}  // namespace regions_test
