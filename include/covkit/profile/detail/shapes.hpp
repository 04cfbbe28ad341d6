// The same-shape path of a profile merge: one running sum per binary, in that binary's own layout.
//
// Adding a block to it is a comparison and a vector add. A shape's functions reach the
// profile_table once, when it is pushed out by newer shapes or the merge ends.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <covkit/model/detail/profile_block.hpp>
#include <covkit/profile/detail/table.hpp>

namespace covkit::detail::profile_merging {

struct shape_sums {
  explicit shape_sums(const profile_block& block)
      : shape(block.shape()), size(shape.size() + size_of(block.arrays())) {}

  static std::size_t size_of(const block_arrays& arrays) noexcept {
    return arrays.counters.bytes().size() + arrays.uniform_counters.bytes().size() + arrays.bitmap.size();
  }

  const std::string shape;
  /// About that of the block, as a measure of the memory held.
  const std::size_t size;

  /// Once the layout has its names, only its wave sizes change, under the mutex.
  block_layout layout;
  bool has_bitmaps = false;
  std::atomic<bool> named{false};

  /// Guards all below.
  std::mutex mutex;
  bool laid_out = false;
  /// No longer in the cache, so whoever adds must also flush.
  bool retired = false;
  /// Whether the wave sizes in `shape` itself are in the layout.
  bool has_own_wave_sizes = false;

  std::vector<std::uint64_t> counts;
  std::vector<std::uint64_t> uniform_counts;
  std::string bitmap;
  block_values values;
  /// The first input in the sums, and the position of this block's first function in it.
  source_ptr origin;
  std::size_t position = 0;

  result<void> lay_out(const profile_block& block) {
    const std::lock_guard lock(mutex);
    if (laid_out) return {};
    COVKIT_ASSIGN(layout, block.read_layout());
    has_bitmaps = std::any_of(layout.functions.begin(), layout.functions.end(),
                              [](const block_function& f) { return f.bitmap_size != 0; });
    laid_out = true;
    return {};
  }

  void add(const profile_block& block, const block_values& more, std::size_t first_position, const arrival& how) {
    const block_arrays arrays = block.arrays();
    if (!origin) {
      counts.assign(arrays.counters.size(), 0);
      uniform_counts.assign(arrays.uniform_counters.size(), 0);
      bitmap.assign(arrays.bitmap.size(), '\0');
      values.assign(more.size(), {});
    }
    if (!origin || std::tie(how.from->rank, first_position) < std::tie(origin->rank, position)) {
      origin = how.from;
      position = first_position;
    }
    counters::add(counts, arrays.counters, how.weight);
    counters::add(uniform_counts, arrays.uniform_counters, how.weight);
    counters::bit_or(bitmap, arrays.bitmap);
    for (std::size_t i = 0; i < more.size(); ++i) add_values(values[i], more[i], how.weight);
  }

  void flush(profile_table& table) {
    if (!origin) return;
    table.add_sums(layout, {counts, uniform_counts, bitmap}, values, position, origin);
    origin.reset();
  }
};

using shape_ptr = std::shared_ptr<shape_sums>;

/// The shapes that were used last. Safe to call from several threads, which compare outside the lock.
class shape_cache {
 public:
  struct match {
    shape_ptr sums;
    likeness how = likeness::different;
  };

  /// Finds or enters the block's shape. Those that make room for it are appended to `evicted`.
  match find(const profile_block& block, std::vector<shape_ptr>& evicted) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<const shape_list> seen = shapes_;
    lock.unlock();
    for (const shape_ptr& each : *seen) {
      const likeness how = block.compare(each->shape);
      if (how == likeness::different) continue;
      if (each != seen->front()) promote(each);
      return {each, how};
    }
    lock.lock();
    // Threads that start on one binary all miss at once, and one of them is to read the names.
    for (const shape_ptr& each : *shapes_) {
      if (std::find(seen->begin(), seen->end(), each) != seen->end()) continue;
      if (const likeness how = block.compare(each->shape); how != likeness::different) return {each, how};
    }
    const auto fresh = std::make_shared<shape_sums>(block);
    enter(fresh, evicted);
    return {fresh, likeness::identical};
  }

  std::vector<shape_ptr> take_all() {
    const std::lock_guard lock(mutex_);
    return *std::exchange(shapes_, std::make_shared<shape_list>());
  }

 private:
  using shape_list = std::vector<shape_ptr>;

  void promote(const shape_ptr& used) {
    const std::lock_guard lock(mutex_);
    shape_list list = *shapes_;
    const auto at = std::find(list.begin(), list.end(), used);
    if (at != list.end()) std::rotate(list.begin(), at, at + 1);
    shapes_ = std::make_shared<shape_list>(std::move(list));
  }

  // The budget follows the largest binary, which the result is at least as large as.
  void enter(const shape_ptr& fresh, std::vector<shape_ptr>& evicted) {
    constexpr std::size_t most_shapes = 64;
    constexpr std::size_t spare_bytes = std::size_t{4} << 20;
    largest_ = std::max(largest_, fresh->size);
    shape_list list{fresh};
    std::size_t bytes = fresh->size;
    for (const shape_ptr& each : *shapes_) {
      bytes += each->size;
      (list.size() < most_shapes && bytes <= spare_bytes + 2 * largest_ ? list : evicted).push_back(each);
    }
    shapes_ = std::make_shared<shape_list>(std::move(list));
  }

  std::mutex mutex_;
  std::shared_ptr<const shape_list> shapes_ = std::make_shared<shape_list>();
  std::size_t largest_ = 0;
};

}  // namespace covkit::detail::profile_merging
