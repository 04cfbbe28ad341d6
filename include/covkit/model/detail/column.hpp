// The owning form of a column_view. Text in the keys stays borrowed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include <covkit/core/counters.hpp>
#include <covkit/model/detail/keys.hpp>

namespace covkit::detail {

template <class Key>
struct column {
  std::vector<Key> keys;
  std::vector<std::uint64_t> counts;

  std::size_t size() const noexcept { return keys.size(); }
  column_view<Key> view() const noexcept { return {keys, counts}; }

  void push(const Key& key, std::uint64_t count) {
    keys.push_back(key);
    counts.push_back(count);
  }

  void resize(std::size_t size) {
    keys.resize(size);
    counts.resize(size);
  }

  void clear() noexcept {
    keys.clear();
    counts.clear();
  }

  bool is_strictly_sorted() const noexcept {
    const auto out_of_order = [](const Key& a, const Key& b) { return !precedes(a, b); };
    return std::adjacent_find(keys.begin(), keys.end(), out_of_order) == keys.end();
  }

  /// Sorts, and adds up the entries that compare equal. Returns whether a sum saturated.
  /// `scratch` is the caller's, so that its memory serves many calls.
  bool sort_and_fold(std::vector<std::pair<Key, std::uint64_t>>& scratch) {
    if (is_strictly_sorted()) return false;
    scratch.clear();
    for (std::size_t i = 0; i < size(); ++i) scratch.emplace_back(keys[i], counts[i]);
    // A merge sort: such input is mostly a few sorted runs, one per template instance.
    std::stable_sort(scratch.begin(), scratch.end(),
                     [](const auto& a, const auto& b) { return precedes(a.first, b.first); });
    clear();
    bool saturated = false;
    for (const auto& entry : scratch) {
      if (!keys.empty() && !precedes(keys.back(), entry.first)) {
        unite(keys.back(), entry.first);
        saturated |= add_count(counts.back(), entry.second);
      } else {
        push(entry.first, entry.second);
      }
    }
    return saturated;
  }
};

/// The four columns of a file, and its checksums.
struct columns {
  column<std::uint32_t> lines;
  column<function> functions;
  column<branch> branches;
  column<condition> conditions;
  std::vector<line_checksum> checksums;

  /// `about` with these columns in place of its own.
  file_view view(file_view about) const noexcept {
    about.lines = lines.view();
    about.functions = functions.view();
    about.branches = branches.view();
    about.conditions = conditions.view();
    about.checksums = checksums;
    return about;
  }

  void clear() noexcept {
    lines.clear();
    functions.clear();
    branches.clear();
    conditions.clear();
    checksums.clear();
  }
};

}  // namespace covkit::detail
