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
  /// It changes `ranges`. Those of one extent and kind add up. The result is valid until the next call.
  /// `goes_on` says that the file has later ranges, which matters since llvm-cov skips an empty one at the very end.
  std::span<const segment> build(std::span<counted_range> ranges, bool goes_on = false) {
    sort(ranges);
    ranges_ = fold(ranges);
    segments_.clear();
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      const counted_range& range = ranges_[i];
      const bool last = i + 1 == ranges_.size();
      close_until(&range);
      if (range.start == range.end) {
        add_empty(range, last && !goes_on);
        continue;
      }
      if (last || ranges_[i + 1].start != range.start) add(range, range.start, range.kind != region_kind::gap);
      open(i);
    }
    close_until(nullptr);
    return segments_;
  }

 private:
  /// They mostly come nearly in order, so it moves each to its place until that proves costly.
  static void sort(std::span<counted_range> ranges) {
    const auto earlier = [](const counted_range& a, const counted_range& b) {
      return a.start != b.start ? a.start < b.start : std::tie(b.end, a.kind) < std::tie(a.end, b.kind);
    };
    std::size_t moves = 0;
    for (std::size_t i = 1; i < ranges.size(); ++i) {
      if (moves > 8 * ranges.size()) return std::sort(ranges.begin(), ranges.end(), earlier);
      for (std::size_t at = i; at != 0 && earlier(ranges[at], ranges[at - 1]); --at, ++moves) {
        std::swap(ranges[at], ranges[at - 1]);
      }
    }
  }

  /// Of ranges with one extent only the lowest kind counts: a macro that expands to just another
  /// macro would otherwise count twice.
  static std::span<const counted_range> fold(std::span<counted_range> ranges) noexcept {
    std::size_t kept = std::min<std::size_t>(ranges.size(), 1);
    for (const counted_range& range : ranges.subspan(kept)) {
      counted_range& last = ranges[kept - 1];
      if (range.start != last.start || range.end != last.end) {
        ranges[kept++] = range;
      } else if (range.kind == last.kind) {
        last.count = last.count + range.count;
      }
    }
    return ranges.first(kept);
  }

  // Ranges may overlap without nesting, so they close in another order than they opened. Those that nest go on a
  // stack, and only the others need a heap.
  auto closes_later() const noexcept {
    return [this](std::size_t a, std::size_t b) { return std::tie(ranges_[a].end, a) > std::tie(ranges_[b].end, b); };
  }

  void open(std::size_t index) {
    by_start_.push_back(index);
    if (nested_.empty() || ranges_[index].end <= ranges_[nested_.back()].end) return nested_.push_back(index);
    crossing_.push_back(index);
    std::push_heap(crossing_.begin(), crossing_.end(), closes_later());
  }

  bool any_open() const noexcept { return !nested_.empty() || !crossing_.empty(); }

  position earliest_end() const noexcept {
    if (crossing_.empty()) return ranges_[nested_.back()].end;
    const position end = ranges_[crossing_.front()].end;
    return nested_.empty() ? end : std::min(end, ranges_[nested_.back()].end);
  }

  /// Closes all ranges that end at the earliest end, and gives the one that opened last.
  const counted_range& close_first() {
    const position end = earliest_end();
    std::size_t latest = 0;
    for (; !nested_.empty() && ranges_[nested_.back()].end == end; nested_.pop_back()) {
      latest = std::max(latest, nested_.back());
    }
    for (; !crossing_.empty() && ranges_[crossing_.front()].end == end; crossing_.pop_back()) {
      latest = std::max(latest, crossing_.front());
      std::pop_heap(crossing_.begin(), crossing_.end(), closes_later());
    }
    return ranges_[latest];
  }

  /// Closes the ranges that end before `next` starts, or all if there is none.
  void close_until(const counted_range* next) {
    const counted_range* closed = nullptr;
    while (any_open() && (next == nullptr || earliest_end() <= next->start)) {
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

  std::span<const counted_range> ranges_;
  std::vector<segment> segments_;
  /// Each open range is in one of these two, with the earliest end on top.
  std::vector<std::size_t> nested_;
  std::vector<std::size_t> crossing_;
  /// A stack whose top is never a closed range.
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
