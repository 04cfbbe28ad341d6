// Sorts functions by start line and name. The instances of a template share a line and hundreds of bytes of
// their names, so this compares eight bytes at a time, from where the names of a group start to differ.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/bytes.hpp>
#include <covkit/model/detail/column.hpp>

namespace covkit::detail {

class function_sorter {
 public:
  void sort(column<function>& functions) {
    keys_ = functions.keys;
    std::size_t in_order = 1;
    while (in_order < keys_.size() && !precedes(keys_[in_order], keys_[in_order - 1])) ++in_order;
    if (in_order >= keys_.size()) return;
    entries_.clear();
    for (std::size_t i = 0; i < keys_.size(); ++i) entries_.push_back({keys_[i].start_line, i});
    split({entries_, 0});
    while (!ties_.empty()) {
      const tie next = ties_.back();
      ties_.pop_back();
      settle(next);
    }
    // Follows each cycle of the permutation, which needs no second column.
    for (std::size_t first = 0; first < entries_.size(); ++first) {
      for (std::size_t at = first, from = 0; (from = std::exchange(entries_[at].index, at)) != first && from != at;
           at = from) {
        std::swap(functions.keys[at], functions.keys[from]);
        std::swap(functions.counts[at], functions.counts[from]);
      }
    }
  }

 private:
  struct entry {
    std::uint64_t word;
    std::size_t index;
  };

  /// Functions of one line whose names agree in their first `depth` bytes, if short ones are padded with zeros.
  struct tie {
    std::span<entry> entries;
    std::size_t depth;
  };

  std::string_view name(const entry& of) const noexcept { return keys_[of.index].name; }

  std::uint64_t word_of(const entry& of, std::size_t depth) const noexcept {
    const std::string_view text = name(of);
    if (depth + 8 <= text.size()) return load_word<std::uint64_t>(text.data() + depth, std::endian::big);
    char padded[8] = {};
    if (depth < text.size()) text.copy(padded, 8, depth);
    return load_word<std::uint64_t>(padded, std::endian::big);
  }

  [[gnu::flatten, gnu::noinline]] void split(tie all) {
    std::sort(all.entries.data(), all.entries.data() + all.entries.size(),
              [](const entry& a, const entry& b) { return a.word < b.word; });
    for (std::size_t first = 0, end = 1; first < all.entries.size(); first = end++) {
      while (end < all.entries.size() && all.entries[end].word == all.entries[first].word) ++end;
      if (end - first > 1) ties_.push_back({all.entries.subspan(first, end - first), all.depth});
    }
  }

  /// How far, in whole words from `depth` and at most to `most`, the two are the same.
  static std::size_t common_depth(std::string_view a, std::string_view b, std::size_t depth,
                                  std::size_t most) noexcept {
    const std::size_t end = std::min(most, std::min(a.size(), b.size()));
    while (depth + 8 <= end &&
           load_word<std::uint64_t>(a.data() + depth) == load_word<std::uint64_t>(b.data() + depth)) {
      depth += 8;
    }
    return depth;
  }

  [[gnu::flatten]] void settle(tie group) {
    if (group.entries.size() == 2) {
      if (name(group.entries[1]) < name(group.entries[0])) std::swap(group.entries[0], group.entries[1]);
      return;
    }
    const std::string_view first = name(group.entries[0]);
    std::size_t longest = first.size();
    std::size_t common = first.size();
    for (const entry& each : group.entries.subspan(1)) {
      longest = std::max(longest, name(each).size());
      common = common_depth(first, name(each), group.depth, common);
    }
    group.depth = common;
    for (; group.depth < longest; group.depth += 8) {
      bool differ = false;
      for (entry& each : group.entries) {
        each.word = word_of(each, group.depth);
        differ |= each.word != group.entries[0].word;
      }
      if (differ) return split({group.entries, group.depth + 8});
    }
    // The names differ at most in the zeros at their ends.
    for (entry& each : group.entries) each.word = name(each).size();
    const std::size_t known_ties = ties_.size();
    split(group);
    while (ties_.size() != known_ties) ties_.pop_back();
  }

  std::span<const function> keys_;
  std::vector<entry> entries_;
  std::vector<tie> ties_;
};

}  // namespace covkit::detail
