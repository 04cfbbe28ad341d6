// The owning form of a column_view. Text in the keys stays borrowed.
//
// Every reader includes this, so it passes pointers: checking concepts for a vector's iterators is slow to compile.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <covkit/core/counters.hpp>
#include <covkit/core/detail/sorted_order.hpp>
#include <covkit/model/detail/keys.hpp>
#include <covkit/model/detail/point_kinds.hpp>

namespace covkit::detail {

template <class Key>
struct column {
  std::vector<Key> keys;
  std::vector<std::uint64_t> counts;

  std::size_t size() const noexcept { return keys.size(); }
  column_view<Key> view() const noexcept { return {{keys.data(), size()}, {counts.data(), size()}}; }

  [[gnu::always_inline]] void push(const Key& key, std::uint64_t count) {
    keys.emplace_back() = key;  // Unlike push_back(key), this lets the key stay in registers.
    counts.emplace_back() = count;
  }

  void reserve(std::size_t size) {
    keys.reserve(size);
    counts.reserve(size);
  }

  void resize(std::size_t size) {
    keys.resize(size);
    counts.resize(size);
  }

  void clear() noexcept {
    keys.clear();
    counts.clear();
  }

  /// Adds up the entries of one identity that stand side by side. Returns whether a sum saturated.
  bool fold_neighbours() {
    bool saturated = false;
    std::size_t kept = std::min<std::size_t>(size(), 1);
    for (std::size_t i = 1; i < size(); ++i) {
      if (line_of(keys[kept - 1]) == line_of(keys[i]) && same_identity(keys[kept - 1], keys[i])) {
        saturated |= fold(kept - 1, keys[i], counts[i]);
      } else {
        keys[kept] = keys[i];
        counts[kept++] = counts[i];
      }
    }
    resize(kept);
    return saturated;
  }

  /// Sorts, and adds up the entries of one identity. Returns whether a sum saturated.
  bool sort_and_fold() {
    column strays;
    bool saturated = fold_into_run(strays);
    if (strays.size() == 0) return saturated;
    column fresh;
    const auto earlier = [&](std::size_t a, std::size_t b) { return precedes(strays.keys[a], strays.keys[b]); };
    for (const std::size_t i : sorted_order(strays.size(), earlier)) fresh.push(strays.keys[i], strays.counts[i]);
    saturated |= fresh.fold_neighbours();
    insert_sorted(fresh);
    return saturated;
  }

  /// For sorted keys that are not here yet. Merges from the back, so that it needs no second array.
  void insert_sorted(const column& fresh) {
    std::size_t mine = size();
    resize(mine + fresh.size());
    for (std::size_t left = fresh.size(); left != 0; --left) {
      for (; mine != 0 && precedes(fresh.keys[left - 1], keys[mine - 1]); --mine) {
        keys[mine - 1 + left] = keys[mine - 1];
        counts[mine - 1 + left] = counts[mine - 1];
      }
      keys[mine + left - 1] = fresh.keys[left - 1];
      counts[mine + left - 1] = fresh.counts[left - 1];
    }
  }

 private:
  bool fold(std::size_t at, const Key& key, std::uint64_t count) noexcept {
    unite(keys[at], key);
    return add_count(counts[at], count);
  }

  /// Unsorted input is mostly one sorted run, parts of which repeat for each template instance.
  /// This keeps the run, folds the repeats into it, and sets aside the rest.
  [[gnu::flatten]] bool fold_into_run(column& strays) {
    const auto earlier = [](const Key& a, const Key& b) { return precedes(a, b); };
    std::size_t kept = 1;
    while (kept < size() && precedes(keys[kept - 1], keys[kept])) ++kept;
    if (kept >= size()) return false;
    bool saturated = false;
    for (std::size_t i = kept, at = 0; i < size(); ++i) {
      const Key& key = keys[i];
      if (precedes(keys[kept - 1], key)) {
        keys[kept] = key;
        counts[kept++] = counts[i];
        continue;
      }
      if (at == kept || !same_identity(keys[at], key)) {
        at = static_cast<std::size_t>(std::lower_bound(keys.data(), keys.data() + kept, key, earlier) - keys.data());
      }
      if (same_identity(keys[at], key)) {
        saturated |= fold(at++, key, counts[i]);
      } else {
        strays.push(key, counts[i]);
      }
    }
    resize(kept);
    return saturated;
  }
};

inline void sort_checksums(std::vector<line_checksum>& checksums) {
  sort_by(checksums, [](const line_checksum& a, const line_checksum& b) { return a.line < b.line; });
}

/// The columns of a file, and its checksums.
struct columns : per_kind<column> {
  std::vector<line_checksum> checksums;

  /// `about` with these columns in place of its own.
  file_view view(file_view about) const noexcept {
    for_each_kind([&](auto kind) { kind.of(about) = kind.of(*this).view(); });
    about.checksums = {checksums.data(), checksums.size()};
    return about;
  }

  void clear() noexcept {
    for_each_kind([&](auto kind) { kind.of(*this).clear(); });
    checksums.clear();
  }
};

}  // namespace covkit::detail
