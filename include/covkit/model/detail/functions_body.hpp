// The definitions for functions.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <covkit/core/detail/sorted_order.hpp>
#include <covkit/model/detail/decision_count.hpp>
#include <covkit/model/functions.hpp>

namespace covkit {
namespace detail::bodies {

/// A line and a column, in the order of the text.
using place = std::uint64_t;
inline constexpr std::uint32_t last_number = std::numeric_limits<std::uint32_t>::max();

constexpr place place_at(std::uint32_t line, std::uint32_t column) noexcept { return place{line} << 32 | column; }
constexpr std::uint32_t line_in(place at) noexcept { return static_cast<std::uint32_t>(at >> 32); }

/// A point without a column belongs to the last function that starts on its line.
constexpr place place_of(const code_region& key) noexcept { return place_at(key.line, key.column); }
template <class Key>
constexpr place place_of(const Key& key) noexcept {
  return place_at(key.line, key.columns.start != 0 ? key.columns.start : last_number);
}

/// The text of a function. Those that one macro makes may share it.
struct body {
  place start = 0;
  place last = 0;
  totals points = {};
  std::uint64_t decisions = 0;
};

/// Each before those inside it.
inline bool opens_earlier(const body& a, const body& b) noexcept {
  return a.start != b.start ? a.start < b.start : a.last > b.last;
}

/// `all` is by start line. A function without an end runs up to the next one.
inline body body_of(const function& key, std::span<const function> all, std::span<const code_region> regions) {
  const place start = place_at(key.start_line, key.start_column);
  if (key.end_line < key.start_line) {
    const auto next = std::partition_point(all.begin(), all.end(),
                                           [&](const function& each) { return each.start_line <= key.start_line; });
    return {start, place_at(next == all.end() ? last_number : next->start_line - 1, last_number)};
  }
  const auto first = std::partition_point(regions.begin(), regions.end(),
                                          [&](const code_region& each) { return place_of(each) < start; });
  const bool spans_it = first != regions.end() && place_of(*first) == start && first->end_line == key.end_line;
  return {start, place_at(key.end_line, spans_it ? first->end_column - 1 : last_number)};
}

/// Deals the points of a file out to the innermost body that holds each.
class dealer {
 public:
  /// `all` is sorted by opens_earlier().
  explicit dealer(std::span<body> all) : all_(all), outer_(all.size()), shortcut_(all.size()), depth_(all.size()) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      std::size_t outer = i - 1;
      while (outer != none && all[outer].last <= all[i].last) outer = outer_[outer];
      link(i, outer);
    }
  }

  /// The line on which a lambda starts is also a line of the function around it.
  void deal_lines(column_view<std::uint32_t> lines) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const tally point{1, lines.counts[i] != 0 ? 1U : 0U};
      const place line_start = place_at(lines.keys[i], 0);
      std::size_t at = count_before(line_start);
      if (body* const around = innermost(at, line_start)) around->points.lines += point;
      for (; at < all_.size() && line_in(all_[at].start) == lines.keys[i]; ++at) all_[at].points.lines += point;
    }
  }

  template <class Kind>
  void deal(Kind kind, const file_view& file) {
    const auto column = kind.of(file);
    for (std::size_t i = 0; i < column.size(); ++i) {
      body* const owner = is_counted(column.keys[i]) ? holder_of(column.keys[i]) : nullptr;
      if (owner != nullptr) kind.of(owner->points) += {1, column.counts[i] != 0 ? 1U : 0U};
    }
  }

  void deal_decisions(const file_view& file) {
    const decision_counter count(file);
    for (std::span<const branch> rest = file.branches.keys; !rest.empty();) {
      std::size_t size = 1;
      while (size < rest.size() && rest[size].line == rest[0].line && rest[size].block == rest[0].block) ++size;
      if (body* const owner = holder_of(rest[0])) owner->decisions += count(rest.first(size));
      rest = rest.subspan(size);
    }
  }

 private:
  static constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

  /// The shortcuts are those of a skew-binary list, so the way out of any nesting takes a logarithm of steps.
  void link(std::size_t inner, std::size_t outer) {
    outer_[inner] = outer;
    shortcut_[inner] = outer == none ? inner : outer;
    if (outer == none) return;
    depth_[inner] = depth_[outer] + 1;
    const std::size_t hop = shortcut_[outer];
    if (depth_[outer] - depth_[hop] == depth_[hop] - depth_[shortcut_[hop]]) shortcut_[inner] = shortcut_[hop];
  }

  std::size_t count_before(place at) const noexcept {
    const auto end = std::partition_point(all_.begin(), all_.end(), [&](const body& each) { return each.start < at; });
    return static_cast<std::size_t>(end - all_.begin());
  }

  /// The last of the first `count` bodies that reaches as far as `at`.
  body* innermost(std::size_t count, place at) const noexcept {
    std::size_t i = count - 1;
    while (i != none && all_[i].last < at) {
      i = shortcut_[i] != i && all_[shortcut_[i]].last < at ? shortcut_[i] : outer_[i];
    }
    return i == none ? nullptr : &all_[i];
  }

  template <class Key>
  body* holder_of(const Key& key) const noexcept {
    const place at = place_of(key);
    const bool has_column = static_cast<std::uint32_t>(at) != last_number;
    const std::size_t started = count_before(has_column ? at + 1 : at);
    body* const exact = has_column ? innermost(started, at) : nullptr;
    // The first region of a constructor, or of a Rust function, may end before the function does.
    return exact != nullptr ? exact : innermost(started, place_at(key.line, 0));
  }

  std::span<body> all_;
  /// For each body, the nearest one before it that ends later.
  std::vector<std::size_t> outer_;
  std::vector<std::size_t> shortcut_;
  std::vector<std::size_t> depth_;
};

/// Sorted and distinct, with their points.
inline std::vector<body> filled(std::span<const body> own, const file_view& file) {
  std::vector<body> all;
  const auto earlier = [&](std::size_t a, std::size_t b) { return opens_earlier(own[a], own[b]); };
  for (const std::size_t i : sorted_order(own.size(), earlier)) {
    if (line_in(own[i].start) != 0 && (all.empty() || opens_earlier(all.back(), own[i]))) all.push_back(own[i]);
  }
  dealer points(all);
  points.deal_lines(file.lines);
  points.deal(branch_points{}, file);
  points.deal(condition_points{}, file);
  points.deal(region_points{}, file);
  points.deal_decisions(file);
  return all;
}

}  // namespace detail::bodies

COVKIT_API std::vector<source_function> list_functions(const file_view& file) {
  return detail::list_grouped_functions(file, detail::group_functions(file.functions));
}

COVKIT_API std::vector<source_function> detail::list_grouped_functions(const file_view& file,
                                                                       const written_functions& written) {
  const column_view<function> functions = written.view();
  std::vector<bodies::body> own;
  for (const function& key : functions.keys) own.push_back(bodies::body_of(key, functions.keys, file.regions.keys));
  const std::vector<bodies::body> all = bodies::filled(own, file);

  std::vector<source_function> list;
  list.reserve(functions.size());
  for (std::size_t i = 0; i < functions.size(); ++i) {
    source_function& each = list.emplace_back(source_function{functions.keys[i], functions.counts[i]});
    if (each.key.start_line != 0) {
      const bodies::body& text = *std::lower_bound(all.begin(), all.end(), own[i], bodies::opens_earlier);
      each.points = text.points;
      each.complexity = text.decisions + 1;
    }
    each.points.functions = {1, 1};
    if (each.calls == 0) detail::for_each_kind([&](auto kind) { kind.of(each.points).hit = 0; });
  }
  for (std::size_t i = 0; i < file.functions.size(); ++i) {
    source_function& each = list[written.position_of[i]];
    each.records.push_back(i);
    each.points.instances += {1, file.functions.counts[i] != 0 ? 1U : 0U};
  }
  return list;
}

}  // namespace covkit
