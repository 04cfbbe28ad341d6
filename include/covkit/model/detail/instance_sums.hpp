// The regions of functions, added up as llvm-cov's totals have them.
//
// Functions that start at one place are instances of one. It has as many points as the instance that has the most, and
// those are hit that ran in the instance in which the most ran. Memory follows the source, not the number of instances,
// and the order in which instances come does not matter.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit::detail::instances {

struct point {
  code_region extent;
  /// The function has no room for it. It still takes its rank, so that no point's rank depends on counts.
  bool spare = false;
  std::uint64_t count = 0;
  /// How often it ran, if it counts as missed because the best instance did not run it.
  std::uint64_t elsewhere = 0;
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

/// The index of a point is its rank among those of its extent, times this. The bits below are the caller's.
inline constexpr std::uint32_t rank_step = 16;

inline void add_point(std::vector<point>& to, const code_region& extent, std::uint32_t bits, std::uint64_t count) {
  // Filled in place, since copying a point whose index was just stored stalls the processor.
  point& added = to.emplace_back();
  added.extent = extent;
  added.extent.index = static_cast<std::uint32_t>(to.size() - 1) * rank_step | bits;
  added.count = count;
}

/// Sorts, and ranks the points of each extent from 0, in the order of their ranks so far.
inline void rank_points(std::vector<point>& points) {
  sort_points(points);
  std::uint32_t rank = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    rank = i != 0 && same_extent(points[i - 1].extent, points[i].extent) ? rank + rank_step : 0;
    points[i].extent.index = rank | points[i].extent.index % rank_step;
  }
}

/// The instances of one function.
class instance_sum {
 public:
  /// The points are ranked. `hits` is scratch memory.
  [[gnu::flatten]] void add(const std::vector<point>& instance, std::vector<code_region>& hits) {
    bool same_keys = instance.size() == sum_.size();
    hits.clear();
    hits.reserve(instance.size());
    for (std::size_t i = 0; i < instance.size(); ++i) {
      same_keys = same_keys && instance[i].extent == sum_.keys[i];
      if (instance[i].count != 0) hits.push_back(instance[i].extent);
    }
    offer(instance.size(), hits);
    if (sum_.size() == 0) {
      sum_.keys.reserve(instance.size());
      sum_.counts.reserve(instance.size());
      folded_size_ = instance.size();
    }
    for (std::size_t i = 0; i < instance.size(); ++i) {
      if (same_keys) {
        add_count(sum_.counts[i], instance[i].count);
      } else {
        sum_.push(instance[i].extent, instance[i].count);
      }
    }
    if (sum_.size() >= 2 * folded_size_) fold();
  }

  void absorb(const instance_sum& other) {
    offer(other.most_found_, other.best_hits_);
    for (std::size_t i = 0; i < other.sum_.size(); ++i) sum_.push(other.sum_.keys[i], other.sum_.counts[i]);
    fold();
  }

  /// At least as many as finish() appends.
  std::size_t size() const noexcept { return sum_.size(); }

  /// Appends the function's points, with ranks that go on from those of `into`.
  void finish(std::vector<point>& into) const {
    if (sum_.size() == folded_size_) return append_folded(into);
    instance_sum copy = *this;
    copy.fold();
    copy.append_folded(into);
  }

 private:
  void offer(std::size_t found, const std::vector<code_region>& hits) {
    most_found_ = std::max(most_found_, found);
    if (hits.size() < best_hits_.size()) return;
    const auto earlier = [](const code_region& a, const code_region& b) { return precedes(a, b); };
    if (hits.size() > best_hits_.size() ||
        std::lexicographical_compare(hits.begin(), hits.end(), best_hits_.begin(), best_hits_.end(), earlier)) {
      best_hits_ = hits;
    }
  }

  [[gnu::noinline]] void fold() {
    sum_.sort_and_fold();
    folded_size_ = sum_.size();
  }

  [[gnu::flatten]] void append_folded(std::vector<point>& into) const {
    std::size_t misses = most_found_ - best_hits_.size();
    // Where instances differ in their points, those that ran in none are the first to count as missed.
    const auto never_ran = static_cast<std::size_t>(std::count(sum_.counts.begin(), sum_.counts.end(), 0U));
    std::size_t ran_elsewhere = misses - std::min(misses, never_ran);
    misses -= ran_elsewhere;
    for (std::size_t i = 0, best = 0; i < sum_.size(); ++i) {
      const code_region& key = sum_.keys[i];
      const bool is_hit = best < best_hits_.size() && best_hits_[best] == key;
      add_point(into, key, key.index % rank_step, 0);
      std::size_t& room = sum_.counts[i] == 0 ? misses : ran_elsewhere;
      if (is_hit) {
        ++best;
      } else if (room == 0) {
        into.back().spare = true;
      } else {
        --room;
      }
      (is_hit ? into.back().count : into.back().elsewhere) = sum_.counts[i];
    }
  }

  column<code_region> sum_;
  /// So many of the first points are sorted and distinct.
  std::size_t folded_size_ = 0;
  std::size_t most_found_ = 0;
  std::vector<code_region> best_hits_;
};

/// For an extent that earlier functions have too: its index is where the ranks of this function's points start.
struct first_rank {
  std::uint64_t function = 0;
  code_region extent;

  friend bool operator<(const first_rank& a, const first_rank& b) noexcept {
    return a.function != b.function ? a.function < b.function : precedes(a.extent, b.extent);
  }
};

/// The functions of one source file.
class function_sums {
 public:
  /// `instance` is ranked, and belongs to the function that starts at the line and column.
  void add(std::uint32_t line, std::uint32_t column, const std::vector<point>& instance) {
    at(std::uint64_t{line} << 32 | column).add(instance, hits_);
  }

  void absorb(const function_sums& other) {
    for (const function_sum& each : other.functions_) at(each.start).absorb(each.sum);
  }

  /// Ranked. The ranks do not depend on the order in which the functions were linked.
  std::vector<point> points() const {
    if (whole_) return points_of_part();
    std::size_t size = 0;
    for (const function_sum& each : functions_) size += each.sum.size();
    std::vector<point> all;
    all.reserve(size);
    for (const function_sum* each : in_order()) each->sum.finish(all);
    rank_points(all);
    std::erase_if(all, [](const point& each) { return each.spare; });
    return all;
  }

  /// Sorted.
  std::vector<first_rank> first_ranks() const {
    std::vector<point> all;
    for (const function_sum* each : in_order()) {
      std::size_t i = all.size();
      for (each->sum.finish(all); i < all.size(); ++i) all[i].count = each->start;
    }
    rank_points(all);
    std::vector<first_rank> firsts;
    for (std::size_t i = 1; i < all.size(); ++i) {
      if (all[i].count == all[i - 1].count || !same_extent(all[i].extent, all[i - 1].extent)) continue;
      firsts.push_back({all[i].count, all[i].extent});
    }
    std::sort(firsts.begin(), firsts.end());
    return firsts;
  }

  /// Says that these are only some of a file's functions, and borrows the first_ranks() of all. The points then have
  /// the ranks that they have among all, and none that ran is left out.
  void take_as_part(std::span<const first_rank> whole) noexcept { whole_ = whole; }

  void write_regions(file_builder& into) const {
    for (point& each : points()) {
      each.extent.index /= rank_step;
      into.add(each.extent, each.count);
      each.extent.index |= code_region::other_instances;
      if (each.elsewhere != 0) into.add(each.extent, each.elsewhere);
    }
  }

 private:
  struct function_sum {
    std::uint64_t start = 0;
    instance_sum sum = {};
  };

  std::vector<const function_sum*> in_order() const {
    std::vector<const function_sum*> order;
    order.reserve(functions_.size());
    for (const function_sum& each : functions_) order.push_back(&each);
    std::sort(order.data(), order.data() + order.size(),
              [](const auto* a, const auto* b) { return a->start < b->start; });
    return order;
  }

  std::vector<point> points_of_part() const {
    std::vector<point> all;
    std::vector<point> own;
    for (const function_sum* function : in_order()) {
      own.clear();
      function->sum.finish(own);
      rank_points(own);
      for (point& each : own) {
        first_rank key{function->start, each.extent};
        key.extent.index = 0;
        const auto first = std::lower_bound(whole_->begin(), whole_->end(), key);
        if (first != whole_->end() && first->function == key.function && same_extent(first->extent, key.extent)) {
          each.extent.index += first->extent.index;
        }
        if (!each.spare || each.elsewhere != 0) all.push_back(each);
      }
    }
    sort_points(all);
    return all;
  }

  instance_sum& at(std::uint64_t start) {
    const auto known = by_start_.find(start, [&](std::size_t i) { return functions_[i].start == start; });
    if (known) return functions_[*known].sum;
    by_start_.insert(start, functions_.size());
    functions_.push_back({start});
    return functions_.back().sum;
  }

  std::vector<function_sum> functions_;
  hash_index by_start_;
  std::vector<code_region> hits_;
  std::optional<std::span<const first_rank>> whole_;
};

}  // namespace covkit::detail::instances
