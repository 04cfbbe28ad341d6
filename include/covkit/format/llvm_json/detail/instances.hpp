// The regions and branches of functions, added up as llvm-cov's totals have them.
//
// Functions that start at one place are instances of one. It has as many points as the instance that has the most, and
// those are hit that ran in the instance in which the most ran. Memory follows the source, not the number of instances.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <covkit/model/detail/column.hpp>

namespace covkit::detail::llvm_export {

struct point {
  code_region extent;
  std::uint64_t count = 0;
};

inline bool same_extent(code_region a, const code_region& b) noexcept {
  a.index = b.index;
  return a == b;
}

inline void sort_points(std::vector<point>& points) {
  const auto earlier = [](const point& a, const point& b) { return precedes(a.extent, b.extent); };
  point* const end = points.data() + points.size();
  if (!std::is_sorted(points.data(), end, earlier)) std::sort(points.data(), end, earlier);
}

/// Why llvm-cov may have left a branch out of its totals. The export says only how many it left out.
enum class fold_hint : std::uint8_t { none, not_a_case, digit_in_macro, digit };

/// The index of a point is its rank among those of its extent, and then these bits, which only branches use.
inline constexpr std::uint32_t hint_bits = 3;
inline constexpr std::uint32_t false_bit = 4;
inline constexpr std::uint32_t rank_step = 8;

/// Sorts, and ranks the points of each extent from 0, in the order of their ranks so far.
inline void rank_points(std::vector<point>& points) {
  sort_points(points);
  std::uint32_t rank = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    rank = i != 0 && same_extent(points[i - 1].extent, points[i].extent) ? rank + rank_step : 0;
    points[i].extent.index = rank | points[i].extent.index % rank_step;
  }
}

class instance_sum {
 public:
  /// The points are ranked.
  void add(const std::vector<point>& instance, stray_points<code_region>& scratch) {
    bool same_keys = instance.size() == sum_.size();
    std::size_t hit = 0;
    for (std::size_t i = 0; i < instance.size(); ++i) {
      same_keys = same_keys && instance[i].extent == sum_.keys[i];
      hit += instance[i].count != 0 ? 1 : 0;
    }
    most_found_ = std::max(most_found_, instance.size());
    if (hit > best_hits_.size()) {
      best_hits_.clear();
      for (const point& each : instance) {
        if (each.count != 0) best_hits_.push_back(each.extent);
      }
    }
    for (std::size_t i = 0; i < instance.size(); ++i) {
      if (same_keys) {
        add_count(sum_.counts[i], instance[i].count);
      } else {
        sum_.push(instance[i].extent, instance[i].count);
      }
    }
    if (sum_.size() < 2 * folded_size_) return;
    sum_.sort_and_fold(scratch);
    folded_size_ = sum_.size();
  }

  /// Appends the function's points, with ranks that go on from those of `into`.
  void finish(std::vector<point>& into, stray_points<code_region>& scratch) {
    sum_.sort_and_fold(scratch);
    std::size_t misses = most_found_ - best_hits_.size();
    // Where instances differ in their points, those that ran in none are the first to count as missed.
    const auto never_ran = static_cast<std::size_t>(std::count(sum_.counts.begin(), sum_.counts.end(), 0U));
    std::size_t ran_elsewhere = misses - std::min(misses, never_ran);
    misses -= ran_elsewhere;
    for (std::size_t i = 0, best = 0; i < sum_.size(); ++i) {
      point found{sum_.keys[i], sum_.counts[i]};
      if (best < best_hits_.size() && best_hits_[best] == found.extent) {
        ++best;
      } else {
        std::size_t& room = found.count == 0 ? misses : ran_elsewhere;
        if (room == 0) continue;
        --room;
        found.count = 0;
      }
      found.extent.index = static_cast<std::uint32_t>(into.size()) * rank_step | found.extent.index % rank_step;
      into.push_back(found);
    }
  }

 private:
  column<code_region> sum_;
  std::size_t folded_size_ = 0;
  std::size_t most_found_ = 0;
  std::vector<code_region> best_hits_;
};

}  // namespace covkit::detail::llvm_export
