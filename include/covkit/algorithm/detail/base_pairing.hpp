// Pairs the points of one file with those of its base, through the edits between the two.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/changed_coverage.hpp>
#include <covkit/algorithm/diff.hpp>
#include <covkit/core/detail/demangle.hpp>
#include <covkit/core/detail/numbering.hpp>
#include <covkit/model/category.hpp>

namespace covkit::detail::differential {

/// Where a line of the base is now. Nothing if the change removed it.
inline std::optional<std::uint32_t> moved_line(const file_patch& change, std::uint32_t line) noexcept {
  const auto next = std::partition_point(change.edits.begin(), change.edits.end(),
                                         [&](const edit& each) { return each.old_line <= line; });
  if (next == change.edits.begin()) return line;
  const edit& last = *(next - 1);
  if (line - last.old_line < last.removed) return std::nullopt;
  const std::uint64_t moved = std::uint64_t{last.new_line} + last.added + (line - last.old_line - last.removed);
  if (moved > std::numeric_limits<std::uint32_t>::max()) return std::nullopt;
  return static_cast<std::uint32_t>(moved);
}

/// For each point of the base, the index of the same point now.
using partners = std::vector<std::optional<std::size_t>>;

constexpr std::uint32_t on_line(std::uint32_t /*key*/, std::uint32_t line) noexcept { return line; }
template <class Key>
constexpr Key on_line(Key key, std::uint32_t line) noexcept {
  key.line = line;
  return key;
}

/// Edits keep the order of the lines that they leave, so one pass over both columns does it.
template <class Key>
partners find_partners(column_view<Key> now, column_view<Key> base, const file_patch& change) {
  partners found(base.size());
  for (std::size_t i = 0, at = 0; i < base.size(); ++i) {
    const auto line = moved_line(change, line_of(base.keys[i]));
    if (!line) continue;
    const Key key = on_line(base.keys[i], *line);
    while (at < now.size() && precedes(now.keys[at], key)) ++at;
    if (at < now.size() && same_identity(now.keys[at], key)) found[i] = at;
  }
  return found;
}

/// The regions that start where the one at `first` does.
inline std::span<const code_region> same_start(std::span<const code_region> all, std::size_t first) noexcept {
  std::size_t end = first;
  while (end < all.size() && all[end].line == all[first].line && all[end].column == all[first].column) ++end;
  return all.subspan(first, end - first);
}

/// Whether it counts as missed only because another instance of its template is the best one.
inline bool ran_elsewhere(column_view<code_region> all, std::size_t at) noexcept {
  code_region twin = all.keys[at];
  twin.index |= code_region::other_instances;
  const auto earlier = [](const code_region& a, const code_region& b) { return precedes(a, b); };
  return all.counts[at] == 0 && std::binary_search(all.keys.begin(), all.keys.end(), twin, earlier);
}

/// By their start, since an edit inside a region moves its end. Where several start at one place, they pair in order,
/// if there are as many as before. A region that ran both times is neither lost nor gained, whichever instance ran it.
inline partners find_partners(column_view<code_region> now, column_view<code_region> base, const file_patch& change) {
  const auto counted = [](std::span<const code_region> run, std::size_t first, std::vector<std::size_t>& into) {
    into.clear();
    for (std::size_t i = 0; i < run.size(); ++i) {
      if (is_counted(run[i])) into.push_back(first + i);
    }
    return first + run.size();
  };
  partners found(base.size());
  std::vector<std::size_t> before;
  std::vector<std::size_t> after;
  for (std::size_t next = 0, at = 0; next < base.size();) {
    const auto line = moved_line(change, base.keys[next].line);
    const auto start = std::pair(line.value_or(0), base.keys[next].column);
    next = counted(same_start(base.keys, next), next, before);
    const auto start_now = [&] { return std::pair(now.keys[at].line, now.keys[at].column); };
    while (at < now.size() && start_now() < start) ++at;
    if (!line || at == now.size() || start_now() != start) continue;
    at = counted(same_start(now.keys, at), at, after);
    for (std::size_t i = 0; before.size() == after.size() && i < before.size(); ++i) {
      const bool only_moved = base.counts[before[i]] != 0 ? ran_elsewhere(now, after[i])
                                                          : now.counts[after[i]] != 0 && ran_elsewhere(base, before[i]);
      if (!only_moved) found[before[i]] = after[i];
    }
  }
  return found;
}

/// By name, and then without LLVM's file prefix, which a rename changes.
inline partners find_partners(column_view<function> now, column_view<function> base, const file_patch& change) {
  partners found(base.size());
  std::vector<bool> taken(now.size());
  for (const bool exact : {true, false}) {
    const auto name = [exact](const function& key) { return exact ? key.name : without_file_prefix(key.name); };
    first_positions open;
    for (std::size_t i = 0; i < base.size(); ++i) {
      if (!found[i] && moved_line(change, base.keys[i].start_line)) open.add(name(base.keys[i]), i);
    }
    for (std::size_t at = 0; at < now.size() && !open.empty(); ++at) {
      const std::optional<std::size_t> same = taken[at] ? std::nullopt : open.find(name(now.keys[at]));
      if (!same || found[*same]) continue;
      found[*same] = at;
      taken[at] = true;
    }
  }
  return found;
}

constexpr category of_unchanged(bool was_hit, bool is_hit) noexcept {
  if (was_hit) return is_hit ? category::still_covered : category::lost;
  return is_hit ? category::gained : category::still_uncovered;
}

/// Corrects the categories of the points of `now` that the base has too. `counts` gets those that only the base has.
template <class Key>
void pair_points(column_view<Key> now, column_view<Key> base, const file_patch& change,
                 std::vector<category>& categories, category_counts& counts) {
  const partners found = find_partners(now, base, change);
  for (std::size_t i = 0; i < base.size(); ++i) {
    if (!is_counted(base.keys[i])) continue;
    const bool was_hit = base.counts[i] != 0;
    const std::optional<std::size_t> at = found[i];
    if (at && is_counted(now.keys[*at]) && !adds_line(change, line_of(now.keys[*at]))) {
      categories[*at] = of_unchanged(was_hit, now.counts[*at] != 0);
    } else if (moved_line(change, line_of(base.keys[i]))) {
      ++counts[was_hit ? category::excluded_covered : category::excluded_uncovered];
    } else {
      ++counts[was_hit ? category::deleted_covered : category::deleted_uncovered];
    }
  }
}

}  // namespace covkit::detail::differential
