// The running sum of one kind of point in one source file. Most records have the shape of the last one, so a column
// first checks for that, and then adds all counts with one vector kernel.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <covkit/core/counters.hpp>
#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/detail/numbering.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/model/detail/branch_positions.hpp>
#include <covkit/model/detail/column.hpp>
#include <covkit/model/detail/conflicts.hpp>

namespace covkit::detail {

/// The text that a merger owns.
class text_pool {
 public:
  /// For text that the merger owns already.
  static text_pool borrowing() {
    text_pool pool;
    pool.borrows_ = true;
    return pool;
  }

  std::string_view keep(std::string_view text) { return borrows_ ? text : arena_.keep(text); }

  /// For text that may come again with every input.
  std::string_view keep_once(std::string_view text) {
    if (text.empty() || borrows_) return text;
    const std::optional<std::size_t> at = known_.find(text);
    return known_[at ? *at : known_.add(keep(text))];
  }

  void adopt(text_pool&& other) { arena_.adopt(std::move(other.arena_)); }
  string_arena release() && { return std::move(arena_); }

 private:
  string_arena arena_;
  numbering<std::string_view> known_;
  bool borrows_ = false;
};

template <class Key>
class merged_column {
 public:
  /// Each function here returns whether a sum saturated.
  bool add(column_view<Key> from, text_pool& text) {
    if (from.empty()) return false;
    if (unite_same_shape(from, text)) return counters::add(sums_.counts, from.counts);
    if (!is_in_order(from)) return add_unsorted(from, text);
    if (sums_.size() == 0) {
      sums_.resize(from.size());
      for (std::size_t i = 0; i < from.size(); ++i) sums_.keys[i] = owned(from.keys[i], &text);
      std::memcpy(sums_.counts.data(), from.counts.data(), from.counts.size_bytes());
      return false;
    }
    if (from.size() * lopsided >= sums_.size()) return join(from, &text);
    // Walking a long column for each short record would take quadratic time, so those queue up.
    for (std::size_t i = 0; i < from.size(); ++i) queued_.push(owned(from.keys[i], &text), from.counts[i]);
    return queued_.size() >= sums_.size() && settle();
  }

  bool settle() {
    bool saturated = queued_.sort_and_fold();
    saturated |= join(queued_.view(), nullptr);
    queued_ = {};
    return saturated;
  }

  /// Complete after settle().
  column<Key>& sums() noexcept { return sums_; }

 private:
  static constexpr std::size_t lopsided = 32;

  /// `text` is null for keys that the pool owns already.
  static Key owned(Key key, [[maybe_unused]] text_pool* text) {
    if constexpr (requires { key.text; }) {
      if (text != nullptr && !key.text.empty()) key.text = text->keep_once(key.text);
    }
    return key;
  }

  /// As every branch of a 1.x tracefile is.
  static bool is_unmarked(const branch& key) noexcept {
    return key.kind == branch_kind::plain && !key.unreachable && key.text.empty() && key.columns == column_range{} &&
           key.sense == branch_sense::unknown && !key.folded;
  }

  [[gnu::always_inline]] static void unite_keys(Key& into, const Key& other, [[maybe_unused]] text_pool* text) {
    if constexpr (std::is_same_v<Key, branch>) {
      if (is_unmarked(other)) {
        into.evaluated |= other.evaluated;
        into.folded = false;
        return;
      }
    }
    if constexpr (requires { into.text; }) {
      if (!other.text.empty() && into.text != other.text) return unite(into, owned(other, text));
    }
    unite(into, other);
  }

  /// Whether `from` has the keys of the sum. If not, some may be united already, and doing that again changes nothing.
  bool unite_same_shape(column_view<Key> from, [[maybe_unused]] text_pool& text) {
    if (sums_.size() != from.size()) return false;
    if constexpr (std::is_integral_v<Key> || std::is_same_v<Key, code_region>) {
      static_assert(std::has_unique_object_representations_v<Key>);
      return std::memcmp(sums_.keys.data(), from.keys.data(), from.keys.size_bytes()) == 0;
    } else {
      Key* mine = sums_.keys.data();
      for (const Key& key : from.keys) {
        if (!same_identity(*mine, key)) return false;
        unite_keys(*mine++, key, &text);
      }
      return true;
    }
  }

  static bool is_in_order(column_view<Key> from) noexcept {
    bool ordered = true;
    for (std::size_t i = 1; i < from.size(); ++i) ordered &= precedes(from.keys[i - 1], from.keys[i]);
    return ordered;
  }

  /// Only a caller's own record can be out of order. One that has the shape of the sum needs no check.
  [[gnu::cold]] bool add_unsorted(column_view<Key> from, text_pool& text) {
    column<Key> sorted;
    for (std::size_t i = 0; i < from.size(); ++i) sorted.push(from.keys[i], from.counts[i]);
    if constexpr (std::is_same_v<Key, branch>) number_by_name(sorted.keys);
    const bool saturated = sorted.sort_and_fold();
    return join(sorted.view(), &text) || saturated;
  }

  [[gnu::flatten]] bool join(column_view<Key> from, text_pool* text) {
    bool saturated = false;
    column<Key> fresh;
    for (std::size_t mine = 0, i = 0; i < from.size(); ++i) {
      while (mine < sums_.size() && precedes(sums_.keys[mine], from.keys[i])) ++mine;
      if (mine < sums_.size() && same_identity(sums_.keys[mine], from.keys[i])) {
        unite_keys(sums_.keys[mine], from.keys[i], text);
        saturated |= add_count(sums_.counts[mine++], from.counts[i]);
      } else {
        fresh.push(owned(from.keys[i], text), from.counts[i]);
      }
    }
    sums_.insert_sorted(fresh);
    return saturated;
  }

  column<Key> sums_;
  column<Key> queued_;
};

/// Functions pair by name, and stay in the order in which they first came.
template <>
class merged_column<function> {
 public:
  std::size_t size() const noexcept { return sums_.size(); }
  static bool settle() noexcept { return false; }
  column<function>& sums() noexcept { return sums_; }

  bool add(column_view<function> from, text_pool& text, std::string_view path, const warning_handler& on_warning) {
    const auto unite_with = [&](function& mine, const function& other) {
      if (starts_differ(mine, other)) warn_two_starts(on_warning, path, mine, other);
      unite(mine, other);
    };
    const std::size_t known = sums_.size();
    std::size_t same = 0;
    for (; same < std::min(known, from.size()) && sums_.keys[same].name == from.keys[same].name; ++same) {
      unite_with(sums_.keys[same], from.keys[same]);
    }
    bool saturated = counters::add(std::span(sums_.counts).first(same), from.counts.first(same));
    // Inputs list names in one order, but each may lack some. So the sum has runs in that order, one for each input
    // that brought new names, and two of them are followed at once.
    for (std::size_t i = same, expected = same, in_other_run = known; i < from.size(); ++i) {
      const function& key = from.keys[i];
      std::optional<std::size_t> at = find_near(expected, known, key.name);
      if (!at && known != 0) {
        std::swap(expected, in_other_run);
        at = find_near(expected, known, key.name);
        if (!at) at = find_or_note(key.name);
      }
      if (at) {
        unite_with(sums_.keys[*at], key);
        saturated |= add_count(sums_.counts[*at], from.counts[i]);
        expected = *at + 1;
      } else {
        sums_.push(key, from.counts[i]);
        sums_.keys.back().name = text.keep(key.name);
      }
    }
    return saturated;
  }

 private:
  std::optional<std::size_t> find_near(std::size_t first, std::size_t end, std::string_view name) const noexcept {
    constexpr std::size_t reach = 4;
    for (std::size_t i = first; i < std::min(first + reach, end); ++i) {
      if (sums_.keys[i].name == name) return i;
    }
    return std::nullopt;
  }

  /// A name that is not found must be pushed next. Names are hashed only once a record departs from the expected order.
  std::optional<std::size_t> find_or_note(std::string_view name) {
    for (std::size_t i = index_.size(); i < sums_.size(); ++i) {
      index_.insert(hash_bytes(sums_.keys[i].name), i);
    }
    return index_.find_or_insert(hash_bytes(name), sums_.size(),
                                 [&](std::size_t i) { return sums_.keys[i].name == name; });
  }

  column<function> sums_;
  hash_index index_;
};

}  // namespace covkit::detail
