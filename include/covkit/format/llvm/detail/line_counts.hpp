// From the regions of one source file to the counts of its lines, by llvm-cov's rules.
//
// Nested regions are first flattened into segments, each of which holds until the next one starts.
// A line then takes the largest count among the segment that runs into it and the regions that start on it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include <covkit/format/llvm/detail/mapping_counts.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit::detail::covmap {

struct counted_range {
  position start = 0;
  position end = 0;
  wide_count count = {};
  region_kind kind = region_kind::code;
};

struct segment {
  wide_count count = {};
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  bool counted = false;
  /// A region starts here, and is no gap.
  bool entry = false;
  bool gap = false;
};

class segment_builder {
 public:
  /// No two of `ranges` have the same extent and kind. The result is valid until the next call.
  std::span<const segment> build(std::span<const counted_range> ranges) {
    sort(ranges);
    segments_.clear();
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      const counted_range& range = ranges_[i];
      const bool last = i + 1 == ranges_.size();
      close_until(&range);
      if (range.start == range.end) {
        add_empty(range, last);
        continue;
      }
      if (last || ranges_[i + 1].start != range.start) add(range, range.start, range.kind != region_kind::gap);
      open(i);
    }
    close_until(nullptr);
    return segments_;
  }

 private:
  /// Of ranges with one extent only the lowest kind counts: a macro that expands to just another
  /// macro would otherwise count twice.
  void sort(std::span<const counted_range> ranges) {
    ranges_.assign(ranges.begin(), ranges.end());
    std::sort(ranges_.begin(), ranges_.end(), [](const counted_range& a, const counted_range& b) {
      return std::tie(a.start, b.end, a.kind) < std::tie(b.start, a.end, b.kind);
    });
    const auto same_extent = [](const auto& a, const auto& b) { return a.start == b.start && a.end == b.end; };
    ranges_.erase(std::unique(ranges_.begin(), ranges_.end(), same_extent), ranges_.end());
  }

  // Ranges may overlap without nesting, so they close in another order than they opened.
  auto closes_later() const noexcept {
    return [this](std::size_t a, std::size_t b) { return std::tie(ranges_[a].end, a) > std::tie(ranges_[b].end, b); };
  }

  void open(std::size_t index) {
    by_start_.push_back(index);
    by_end_.push_back(index);
    std::push_heap(by_end_.begin(), by_end_.end(), closes_later());
  }

  /// Closes all ranges that end at the earliest end, and gives the one that opened last.
  const counted_range& close_first() {
    const position end = ranges_[by_end_.front()].end;
    std::size_t latest = 0;
    while (!by_end_.empty() && ranges_[by_end_.front()].end == end) {
      latest = by_end_.front();
      std::pop_heap(by_end_.begin(), by_end_.end(), closes_later());
      by_end_.pop_back();
    }
    return ranges_[latest];
  }

  /// Closes the ranges that end before `next` starts, or all if there is none.
  void close_until(const counted_range* next) {
    const counted_range* closed = nullptr;
    while (!by_end_.empty() && (next == nullptr || ranges_[by_end_.front()].end <= next->start)) {
      const counted_range& range = close_first();
      if (closed != nullptr) add(range, closed->end, false);
      closed = &range;
    }
    if (closed == nullptr) return;
    while (!by_start_.empty() && innermost().end <= closed->end) by_start_.pop_back();
    if (next != nullptr && next->start == closed->end) return;
    if (by_start_.empty()) {
      add_blank(closed->end, false);
    } else {
      add(innermost(), closed->end, false);
    }
  }

  const counted_range& innermost() const noexcept { return ranges_[by_start_.back()]; }

  void add_empty(const counted_range& range, bool last) {
    const bool entry = range.kind != region_kind::gap;
    if (!last && range.kind != region_kind::skipped) {
      add(by_start_.empty() ? range : innermost(), range.start, entry);
      return;
    }
    add_blank(range.start, entry);
    if (!by_start_.empty()) add(innermost(), range.start, false);
  }

  void add(const counted_range& from, position at, bool entry) {
    const bool counted = from.kind != region_kind::skipped;
    if (!entry && !segments_.empty()) {
      const segment& before = segments_.back();
      if (!before.entry && before.counted == counted && before.count == from.count) return;
    }
    segments_.push_back({from.count, line_at(at), column_at(at), counted, entry, from.kind == region_kind::gap});
  }

  void add_blank(position at, bool entry) {
    segments_.push_back({.line = line_at(at), .column = column_at(at), .entry = entry});
  }

  std::vector<counted_range> ranges_;
  std::vector<segment> segments_;
  /// The open ranges: a heap by end, and a stack whose top is never a closed one.
  std::vector<std::size_t> by_end_;
  std::vector<std::size_t> by_start_;
};

/// Calls visit(line, count) for each line that has a count.
template <class Visit>
void for_each_line(std::span<const segment> segments, const Visit& visit) {
  segment wrapped;
  for (std::size_t i = 0; i < segments.size();) {
    const std::uint32_t line = segments[i].line;
    if (wrapped.counted) {
      for (std::uint32_t between = wrapped.line + 1; between < line; ++between) {
        visit(between, wrapped.count);
      }
    }
    const bool starts_skipped = segments[i].entry && !segments[i].counted;
    bool mapped = wrapped.counted && !starts_skipped;
    wide_count count = wrapped.count;
    for (; i < segments.size() && segments[i].line == line; ++i) {
      wrapped = segments[i];
      if (!wrapped.entry || !wrapped.counted) continue;
      mapped = true;
      if (!wrapped.gap) count = std::max(count, wrapped.count);
    }
    if (mapped && line != 0) visit(line, count);
  }
}

inline void add_lines(std::span<const segment> segments, count_clamp& clamp, file_builder& into) {
  for_each_line(segments, [&](std::uint32_t line, wide_count count) { into.add_line(line, clamp(count)); });
}

}  // namespace covkit::detail::covmap
