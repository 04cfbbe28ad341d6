// The definitions for suite.hpp. Points that the same tests ran are one item with a weight, so the work follows the
// number of distinct sets.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <covkit/core/detail/json_text.hpp>
#include <covkit/impact/detail/test_picker.hpp>
#include <covkit/impact/suite.hpp>

namespace covkit {
namespace detail::impact {

struct weighted_set {
  std::span<const test_run> runs = {};
  std::uint64_t points = 0;

  bool is_one_test() const noexcept { return runs.size() == 1 && runs[0].end - runs[0].first == 1; }

  bool has(std::uint32_t test) const noexcept {
    const auto at =
        std::partition_point(runs.begin(), runs.end(), [&](const test_run& run) { return run.end <= test; });
    return at != runs.end() && at->first <= test;
  }
};

inline std::vector<weighted_set> weighted_sets(const coverage& data) {
  std::vector<weighted_set> sets;
  for (const file_view& file : data.files()) {
    if (file.tests == nullptr) continue;
    const test_table& table = *file.tests->table;
    sets.resize(table.size());
    for_each_kind([&](auto kind) {
      for (std::size_t i = 0; i < kind.of(file).size(); ++i) {
        const std::size_t set = set_of_mark(mark_at(file, kind, i));
        if (set != 0 && is_counted(kind.of(file).keys[i])) sets[set] = {table[set], sets[set].points + 1};
      }
    });
  }
  std::erase_if(sets, [](const weighted_set& set) { return set.points == 0; });
  return sets;
}

/// For each test, the points of the sets that it is in.
inline std::vector<std::uint64_t> points_by_test(std::span<const weighted_set> sets, std::size_t tests) {
  std::vector<std::uint64_t> steps(tests + 1);
  for (const weighted_set& set : sets) {
    for (const test_run& run : set.runs) {
      steps[run.first] += set.points;
      steps[run.end] -= set.points;
    }
  }
  for (std::size_t i = 1; i < tests; ++i) steps[i] += steps[i - 1];
  steps.pop_back();
  return steps;
}

/// The greedy method, after the tests that cannot be missed.
class set_cover {
 public:
  set_cover(std::vector<weighted_set> sets, std::size_t tests)
      : sets_(std::move(sets)), open_(sets_), gains_(points_by_test(sets_, tests)) {}

  std::vector<std::uint32_t> find() && {
    for (const weighted_set& set : sets_) {
      if (set.is_one_test() && gains_[set.runs[0].first] != 0) choose(set.runs[0].first);
    }
    const std::size_t needed = chosen_.size();
    while (!open_.empty()) {
      choose(static_cast<std::uint32_t>(std::max_element(gains_.begin(), gains_.end()) - gains_.begin()));
    }
    drop_needless(needed);
    return std::move(chosen_);
  }

 private:
  void choose(std::uint32_t test) {
    chosen_.push_back(test);
    std::erase_if(open_, [&](const weighted_set& set) {
      if (!set.has(test)) return false;
      for (const test_run& run : set.runs) {
        for (std::uint32_t each = run.first; each < run.end; ++each) gains_[each] -= set.points;
      }
      return true;
    });
  }

  /// Later choices can make an earlier one needless. The first `needed` have points of their own.
  void drop_needless(std::size_t needed) {
    std::vector<std::uint32_t> chosen_below(gains_.size() + 1);
    for (const std::uint32_t test : chosen_) chosen_below[test + 1] = 1;
    for (std::size_t i = 1; i < chosen_below.size(); ++i) chosen_below[i] += chosen_below[i - 1];
    std::vector<std::uint32_t> cover(sets_.size());
    for (std::size_t i = 0; i < sets_.size(); ++i) {
      for (const test_run& run : sets_[i].runs) cover[i] += chosen_below[run.end] - chosen_below[run.first];
    }
    for (std::size_t turn = chosen_.size(); turn-- > needed;) {
      const std::uint32_t test = chosen_[turn];
      bool is_needed = false;
      for (std::size_t i = 0; i < sets_.size() && !is_needed; ++i) is_needed = cover[i] == 1 && sets_[i].has(test);
      if (is_needed) continue;
      for (std::size_t i = 0; i < sets_.size(); ++i) cover[i] -= sets_[i].has(test) ? 1U : 0U;
      chosen_.erase(chosen_.begin() + static_cast<std::ptrdiff_t>(turn));
    }
  }

  std::vector<weighted_set> sets_;
  /// Those that no chosen test is in.
  std::vector<weighted_set> open_;
  /// For each test, the points that choosing it would add.
  std::vector<std::uint64_t> gains_;
  std::vector<std::uint32_t> chosen_;
};

}  // namespace detail::impact

COVKIT_API result<std::vector<test_share>> share_of_each_test(const coverage& data) {
  COVKIT_ASSIGN(const coverage whole, detail::impact::indexed(data));
  const std::vector<detail::impact::weighted_set> sets = detail::impact::weighted_sets(whole);
  const std::vector<std::uint64_t> points = detail::impact::points_by_test(sets, whole.tests().size());
  std::vector<test_share> shares;
  shares.reserve(points.size());
  for (const std::string& name : whole.tests()) shares.push_back({name, points[shares.size()]});
  for (const detail::impact::weighted_set& set : sets) {
    if (set.is_one_test()) shares[set.runs[0].first].own_points += set.points;
  }
  return shares;
}

COVKIT_API result<void> write_shares(const std::vector<test_share>& shares, bool as_json, output_ref out) {
  using detail::concat;
  const auto cell = [](std::uint64_t number) {
    constexpr std::size_t width = 8;
    const std::string digits = concat(number);
    return std::string(width - std::min(width, digits.size()), ' ') + digits + "  ";
  };
  std::string text = as_json ? "{\n  \"tests\": [" : "  Points       Own  Test\n";
  for (const test_share& each : shares) {
    text += as_json ? concat(&each == shares.data() ? "" : ",", "\n    {\"name\": ", detail::json_string(each.name),
                             ", \"points\": ", each.points, ", \"own_points\": ", each.own_points, '}')
                    : concat(cell(each.points), cell(each.own_points), detail::printable(each.name), '\n');
  }
  return out.write(as_json ? text + "\n  ]\n}\n" : text);
}

COVKIT_API result<test_selection> minimal_tests(const coverage& data) {
  COVKIT_ASSIGN(const coverage whole, detail::impact::indexed(data));
  detail::impact::test_picker picker(whole);
  detail::impact::set_cover cover(detail::impact::weighted_sets(whole), whole.tests().size());
  for (const std::uint32_t test : std::move(cover).find()) picker.add_test(test);
  return picker.take();
}

COVKIT_API result<test_selection> redundant_tests(const coverage& data) {
  COVKIT_ASSIGN(std::vector<test_share> shares, share_of_each_test(data));
  test_selection chosen{.total = shares.size()};
  for (test_share& each : shares) {
    if (each.own_points == 0) chosen.names.push_back(std::move(each.name));
  }
  return chosen;
}

}  // namespace covkit
