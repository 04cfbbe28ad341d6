// Gives named branches their ids. A name such as "2 -> 4" changes with every edit above it, so a named branch is
// known by its position in its block.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/detail/sorted_order.hpp>
#include <covkit/model/file_view.hpp>

namespace covkit::detail {

/// Calls `visit` with the positions of the branches of each block that has a named one, in the order in which they
/// came.
inline void for_each_named_block(const std::vector<branch>& keys,
                                 function_ref<void(std::span<const std::size_t>)> visit) {
  const auto earlier = [&](std::size_t a, std::size_t b) {
    return keys[a].line != keys[b].line ? keys[a].line < keys[b].line : keys[a].block < keys[b].block;
  };
  const std::vector<std::size_t> order = sorted_order(keys.size(), earlier);
  for (std::size_t first = 0, end = 0; first != order.size(); first = end) {
    bool named = false;
    for (; end != order.size() && !earlier(order[first], order[end]); ++end) named |= !keys[order[end]].text.empty();
    if (named) visit({order.data() + first, end - first});
  }
}

/// For a tracefile. A numbered branch among named ones goes by its position too, so that no two get one id.
inline void number_by_position(std::vector<branch>& keys) {
  for_each_named_block(keys, [&](std::span<const std::size_t> block) {
    for (std::size_t i = 0; i < block.size(); ++i) keys[block[i]].id = static_cast<std::uint32_t>(i);
  });
}

/// For a caller who tells the branches of a block apart by name alone, and leaves every id at 0.
inline void number_by_name(std::vector<branch>& keys) {
  hash_index seen;
  for_each_named_block(keys, [&](std::span<const std::size_t> block) {
    std::uint32_t next_id = 0;
    bool several_names = false;
    std::string_view name;
    for (const std::size_t i : block) {
      const branch& key = keys[i];
      if (key.text.empty()) {
        next_id = std::max(next_id, key.id + 1);
        continue;
      }
      if (key.id != 0) return;
      several_names |= !name.empty() && name != key.text;
      name = key.text;
    }
    if (!several_names) return;
    seen.reset(block.size());
    for (const std::size_t i : block) {
      branch& key = keys[i];
      if (key.text.empty()) continue;
      const std::uint64_t hash = hash_bytes(key.text);
      const auto same = seen.find(hash, [&](std::size_t at) { return keys[at].text == key.text; });
      key.id = same ? keys[*same].id : next_id++;
      if (!same) seen.insert(hash, i);
    }
  });
}

}  // namespace covkit::detail
