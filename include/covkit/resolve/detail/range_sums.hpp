// The counted ranges of one source file.
//
// They come in runs: those of one function, or of one use of a macro. The next instance or use repeats the whole run,
// so one look-up serves all its ranges. A range that is in two different runs is kept twice.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/format/llvm/detail/line_counts.hpp>

namespace covkit::detail::covmap {

class range_sums {
 public:
  std::span<const counted_range> ranges() const noexcept { return ranges_; }

  void add(std::span<const counted_range> run) {
    if (run.empty()) return;
    std::uint64_t hash = 0;
    for (const counted_range& range : run) hash = mix(hash, range.start ^ std::rotl(range.end, 16));
    const auto known = index_.find_or_insert(hash, ends_.size(), [&](std::size_t number) {
      const std::span<const counted_range> other = run_at(number);
      return std::equal(run.begin(), run.end(), other.begin(), other.end(), is_same_range);
    });
    if (known) {
      counted_range* sum = ranges_.data() + start_of(*known);
      for (std::size_t i = 0; i < run.size(); ++i) sum[i].count = sum[i].count + run[i].count;
      return;
    }
    ranges_.insert(ranges_.end(), run.begin(), run.end());
    ends_.push_back(ranges_.size());
  }

  void absorb(const range_sums& other) {
    for (std::size_t number = 0; number < other.ends_.size(); ++number) add(other.run_at(number));
  }

  /// The runs by their starts, which leaves little to sort.
  void copy_in_order(std::vector<counted_range>& into) const {
    std::vector<std::pair<position, std::size_t>> order(ends_.size());
    for (std::size_t number = 0; number < order.size(); ++number) order[number] = {run_at(number)[0].start, number};
    std::sort(order.begin(), order.end());
    into.clear();
    for (const auto& [start, number] : order) {
      const std::span<const counted_range> run = run_at(number);
      into.insert(into.end(), run.begin(), run.end());
    }
  }

 private:
  static bool is_same_range(const counted_range& a, const counted_range& b) noexcept {
    return a.start == b.start && a.end == b.end && a.kind == b.kind;
  }

  std::size_t start_of(std::size_t number) const noexcept { return number == 0 ? 0 : ends_[number - 1]; }
  std::span<const counted_range> run_at(std::size_t number) const noexcept {
    return {ranges_.data() + start_of(number), ends_[number] - start_of(number)};
  }

  std::vector<counted_range> ranges_;
  std::vector<std::size_t> ends_;
  hash_index index_;
};

}  // namespace covkit::detail::covmap
