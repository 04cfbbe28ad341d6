// The summary records of a data file, kept as their words, and how they merge.
//
//   GCC 9 and up, clang 20 and up   runs, the sum of each run's highest counter
//   GCC up to 8                     checksum, counters, runs; sum, highest, sum of highest; a histogram
//   older clang                     two zeros, runs, and perhaps more zeros
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include <covkit/format/gcov/detail/counter_rules.hpp>

namespace covkit::detail::gcov {

struct summary {
  std::uint32_t tag = 0;
  std::vector<std::uint32_t> words;

  std::uint32_t runs() const noexcept { return words.size() < 2 ? 0 : words[words.size() == 2 ? 0 : 2]; }
  std::uint64_t counter(std::size_t at) const noexcept { return std::uint64_t{words[at + 1]} << 32 | words[at]; }
  void set_counter(std::size_t at, std::uint64_t value) noexcept {
    words[at] = static_cast<std::uint32_t>(value);
    words[at + 1] = static_cast<std::uint32_t>(value >> 32);
  }

  /// Up to GCC 8, an object that is linked into several programs has a summary for each.
  bool is_of_same_program(const summary& other) const noexcept {
    if (tag != other.tag || std::min<std::size_t>(words.size(), 9) != std::min<std::size_t>(other.words.size(), 9)) {
      return false;
    }
    return words.size() < 3 || words[0] == other.words[0];
  }
};

/// How many of a program's counters fall in each range of values. -fprofile-use insists that it agrees with the sum.
class histogram {
 public:
  explicit histogram(const summary& from) noexcept {
    std::size_t at = first_bucket;
    for (std::size_t i = 0; i < buckets_.size() && at + 5 <= from.words.size(); ++i) {
      if (((from.words[bitmap + i / 32] >> (i % 32)) & 1U) == 0) continue;
      buckets_[i] = {from.words[at], from.counter(at + 1), from.counter(at + 3)};
      at += 5;
    }
  }

  static bool is_in(const summary& record) noexcept { return record.words.size() >= first_bucket; }

  /// Which counter is which is not recorded, so they are paired by rank, as a running program does.
  void merge(histogram other, counter_merger& merger) noexcept {
    histogram ours = *this;
    buckets_ = {};
    for (bucket *a = ours.hottest(), *b = other.hottest(); a->size != 0 || b->size != 0;
         a = ours.hottest(), b = other.hottest()) {
      const std::uint32_t size = a->size == 0 || b->size == 0 ? a->size + b->size : std::min(a->size, b->size);
      const bucket first = a->take(size);
      const bucket second = b->take(size);
      const std::uint64_t lowest = merger.add(first.lowest, second.lowest);
      bucket& into = buckets_[index_of(lowest)];
      into.lowest = into.size == 0 ? lowest : std::min(into.lowest, lowest);
      into.size += size;
      into.sum = merger.add(into.sum + first.sum, second.sum);
    }
  }

  void store(summary& into) const {
    into.words.resize(bitmap);
    into.words.resize(first_bucket);
    for (std::size_t i = 0; i < buckets_.size(); ++i) {
      if (buckets_[i].size == 0) continue;
      into.words[bitmap + i / 32] |= 1U << (i % 32);
      into.words.insert(into.words.end(), {buckets_[i].size, 0, 0, 0, 0});
      into.set_counter(into.words.size() - 4, buckets_[i].lowest);
      into.set_counter(into.words.size() - 2, buckets_[i].sum);
    }
  }

 private:
  static constexpr std::size_t bitmap = 9;
  static constexpr std::size_t first_bucket = 17;

  struct bucket {
    std::uint32_t size = 0;
    std::uint64_t lowest = 0;
    std::uint64_t sum = 0;

    /// Splits off some counters with their part of the sum.
    bucket take(std::uint32_t count) noexcept {
      if (size == 0) return {};
      const bucket part{count, lowest, sum / size * count + sum % size * count / size};
      size -= count;
      sum -= part.sum;
      return part;
    }
  };

  // Four buckets to each power of two.
  static std::size_t index_of(std::uint64_t value) noexcept {
    if (value < 4) return static_cast<std::size_t>(value);
    const auto power = static_cast<std::size_t>(63 - std::countl_zero(value));
    return (power - 1) * 4 + static_cast<std::size_t>((value >> (power - 2)) & 3U);
  }

  bucket* hottest() noexcept {
    return &*std::find_if(buckets_.rbegin(), buckets_.rend() - 1, [](const bucket& each) { return each.size != 0; });
  }

  std::array<bucket, 252> buckets_{};
};

/// A summary of the same program before any run.
inline summary blank_summary(summary like) {
  std::fill(like.words.begin() + (like.words.size() < 3 ? 0 : 2), like.words.end(), 0);
  return like;
}

inline void merge_summary(summary& into, const summary& from, std::uint64_t weight) {
  // These fields are narrow and only guide the optimiser, so reaching their top is not worth a warning.
  counter_merger merger(weight);
  const auto add_word = [&](std::size_t at) {
    constexpr std::uint32_t most = std::numeric_limits<std::uint32_t>::max();
    into.words[at] = static_cast<std::uint32_t>(merger.add(into.words[at], from.words[at], most));
  };
  if (into.words.size() == 2) {
    add_word(0);
    add_word(1);
  } else if (into.words.size() > 2) {
    add_word(2);
  }
  if (into.words.size() < 9) return;
  into.set_counter(3, merger.add(into.counter(3), from.counter(3)));
  into.set_counter(5, std::max(into.counter(5), from.counter(5)));
  into.set_counter(7, merger.add(into.counter(7), from.counter(7)));
  if (!histogram::is_in(into)) return;
  histogram sum(into);
  sum.merge(histogram(from), merger);
  sum.store(into);
}

}  // namespace covkit::detail::gcov
