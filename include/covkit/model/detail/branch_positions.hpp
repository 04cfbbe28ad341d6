// Gives named branches their ids. A name such as "2 -> 4" changes with every edit above it, so a named branch is
// known by its position in its block.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/model/file_view.hpp>

namespace covkit::detail {

/// Calls `visit` with the branches of each block that has a named one, in the order in which they came.
template <class Visit>
void for_each_named_block(std::vector<branch>& keys, const Visit& visit) {
  std::vector<branch*> order(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) order[i] = &keys[i];
  const auto earlier = [](const branch* a, const branch* b) {
    return std::tie(a->line, a->block, a) < std::tie(b->line, b->block, b);
  };
  branch** const end = order.data() + order.size();
  if (!std::is_sorted(order.data(), end, earlier)) std::sort(order.data(), end, earlier);
  for (branch **first = order.data(), **last = first; first != end; first = last) {
    bool named = false;
    for (; last != end && (*last)->line == (*first)->line && (*last)->block == (*first)->block; ++last) {
      named |= !(*last)->text.empty();
    }
    if (named) visit(std::span<branch* const>(first, last));
  }
}

/// For a tracefile. A numbered branch among named ones goes by its position too, so that no two get one id.
inline void number_by_position(std::vector<branch>& keys) {
  for_each_named_block(keys, [](std::span<branch* const> block) {
    for (std::size_t i = 0; i < block.size(); ++i) block[i]->id = static_cast<std::uint32_t>(i);
  });
}

/// For a caller who tells the branches of a block apart by name alone, and leaves every id at 0.
inline void number_by_name(std::vector<branch>& keys) {
  hash_index seen;
  for_each_named_block(keys, [&](std::span<branch* const> block) {
    std::uint32_t next_id = 0;
    bool several_names = false;
    std::string_view name;
    for (const branch* key : block) {
      if (key->text.empty()) {
        next_id = std::max(next_id, key->id + 1);
        continue;
      }
      if (key->id != 0) return;
      several_names |= !name.empty() && name != key->text;
      name = key->text;
    }
    if (!several_names) return;
    seen.reset(block.size());
    for (std::size_t i = 0; i < block.size(); ++i) {
      if (block[i]->text.empty()) continue;
      const std::uint64_t hash = hash_bytes(block[i]->text);
      const auto same = seen.find(hash, [&](std::size_t at) { return block[at]->text == block[i]->text; });
      block[i]->id = same ? block[*same]->id : next_id++;
      if (!same) seen.insert(hash, i);
    }
  });
}

}  // namespace covkit::detail
