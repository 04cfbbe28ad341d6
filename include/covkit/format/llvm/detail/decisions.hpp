// MC/DC of one function: which conditions belong to which decision, and which of them are covered.
//
// The mapping does not link the two. A condition belongs to the innermost decision around it that
// still lacks its id, and among decisions of one extent, as macro arguments give, to the earliest.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <covkit/format/llvm/detail/test_vectors.hpp>

namespace covkit::detail::covmap {

struct solved_condition {
  std::uint32_t region = 0;
  bool independent = false;
};

struct solved_decision {
  std::uint32_t region = 0;
  /// As llvm-cov numbers them: the root, then the others in the order of their regions.
  std::vector<solved_condition> conditions = {};
  std::vector<test_vector> vectors = {};
};

/// clang 19 and earlier zero both counts of a constant condition, later ones only the dead side.
constexpr bool is_constant(const mapped_region& branch) noexcept {
  return branch.count == 0 || branch.false_count == 0;
}

class decision_finder {
 public:
  /// In the order of their regions.
  const std::vector<solved_decision>& decisions() const noexcept { return decisions_; }
  /// How many decisions of the last function were left out because their conditions make no sense.
  std::size_t broken() const noexcept { return broken_; }

  /// False if the function takes more than `most_steps`.
  bool run(const function_map& map, std::string_view bitmap, vector_numbering numbering, std::uint64_t most_steps) {
    step_budget steps(most_steps);
    decisions_.clear();
    open_.clear();
    for (std::uint32_t i = 0; i < map.regions.size() && !steps.exhausted(); ++i) {
      const mapped_region& region = map.regions[i];
      if (region.kind == region_kind::condition) claim(map, i, steps);
      if (region.kind != region_kind::decision) continue;
      open_.push_back(decisions_.size());
      decisions_.push_back({i});
      // Only LLVM 18 starts at 0. This tells even when the profile, being text, has no version.
      if (region.target == 0) numbering = vector_numbering::by_values;
    }
    std::size_t kept = 0;
    for (solved_decision& decision : decisions_) {
      if (solve(map, decision, bitmap, numbering, steps)) std::swap(decisions_[kept++], decision);
    }
    broken_ = decisions_.size() - kept;
    decisions_.resize(kept);
    return !steps.exhausted();
  }

 private:
  /// Whether `inner` lies in `outer`, directly or through expansions.
  static bool encloses(const function_map& map, const mapped_region& outer, const mapped_region* inner,
                       step_budget& steps) noexcept {
    while (steps.spend(1) && inner->file != outer.file) {
      const std::uint32_t expansion = map.files[inner->file].expansion;
      if (expansion == none) return false;
      inner = &map.regions[expansion];
    }
    return outer.start <= inner->start && inner->end <= outer.end;
  }

  void claim(const function_map& map, std::uint32_t index, step_budget& steps) {
    const mapped_region& condition = map.regions[index];
    const auto same_id = [&](solved_condition known) { return map.regions[known.region].number == condition.number; };
    auto best = open_.end();
    for (auto at = open_.begin(); at != open_.end(); ++at) {
      const solved_decision& candidate = decisions_[*at];
      const mapped_region& range = map.regions[candidate.region];
      if (!encloses(map, range, &condition, steps) || condition.number >= range.number) continue;
      if (!steps.spend(candidate.conditions.size())) return;
      if (std::any_of(candidate.conditions.begin(), candidate.conditions.end(), same_id)) continue;
      if (best == open_.end() || !encloses(map, range, &map.regions[decisions_[*best].region], steps)) best = at;
    }
    if (best == open_.end()) return;
    auto& [region, conditions, vectors] = decisions_[*best];
    conditions.insert(condition.number == 0 ? conditions.begin() : conditions.end(), {index});
    if (conditions.size() == map.regions[region].number) open_.erase(best);
  }

  bool solve(const function_map& map, solved_decision& decision, std::string_view bitmap, vector_numbering numbering,
             step_budget& steps) {
    const mapped_region& whole = map.regions[decision.region];
    if (decision.conditions.size() != whole.number) return false;
    next_.resize(whole.number);
    for (const solved_condition& each : decision.conditions) {
      next_[map.regions[each.region].number] = map.regions[each.region].next;
    }
    if (!solver_.solve(next_, whole.target, numbering, bitmap, steps)) return false;
    for (solved_condition& each : decision.conditions) {
      each.independent = solver_.is_independent(map.regions[each.region].number);
    }
    decision.vectors = solver_.executed();
    return true;
  }

  std::vector<solved_decision> decisions_;
  /// The decisions that still lack conditions.
  std::vector<std::size_t> open_;
  std::vector<std::array<std::uint32_t, 2>> next_;
  decision_solver solver_;
  std::size_t broken_ = 0;
};

}  // namespace covkit::detail::covmap
