// The counters of a whole module in one piece, as a program leaves them.
//
// This is where a format meets the merger's same-shape path. A block's shape is all that stays the
// same from one run of a binary to the next: which functions there are, and where their counters
// lie. The merger has a shape explained once, and from then on only adds arrays. Calls are per
// block, never per function.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/model/profile_record.hpp>

namespace covkit::detail {

/// A function's place in its block's arrays, already checked against their sizes.
struct block_function {
  static constexpr std::size_t absent = ~std::size_t{0};

  std::string_view name;
  std::uint64_t name_hash = 0;
  std::uint64_t hash = 0;
  std::size_t first_counter = 0;
  std::size_t first_uniform = absent;
  std::size_t first_bitmap = absent;
  std::uint32_t counter_count = 0;
  std::uint32_t bitmap_size = 0;
  std::array<std::uint16_t, 3> value_sites = {};
  std::uint16_t wave_size = 0;
};

struct block_layout {
  std::vector<block_function> functions;
  bool has_value_sites = false;
  /// Zeros, as many as the largest bitmap that a function declares and the block lacks.
  std::string blank_bitmap;
};

struct block_arrays {
  counters_view counters;
  counters_view uniform_counters;
  std::string_view bitmap;
};

/// One list per function, or none at all if the block has no value sites.
using block_values = std::vector<std::vector<value_count>>;

inline profile_record record_at(const block_layout& layout, std::size_t index, const block_arrays& arrays,
                                const block_values& values) {
  const block_function& f = layout.functions[index];
  const auto part = [&](counters_view all, std::size_t first) {
    return first == block_function::absent
               ? counters_view()
               : counters_view(all.bytes().substr(8 * first, std::size_t{8} * f.counter_count));
  };
  return {.name = f.name,
          .name_hash = f.name_hash,
          .hash = f.hash,
          .counters = part(arrays.counters, f.first_counter),
          .bitmap = f.first_bitmap == block_function::absent
                        ? std::string_view(layout.blank_bitmap.data(), f.bitmap_size)
                        : arrays.bitmap.substr(f.first_bitmap, f.bitmap_size),
          .uniform_counters = part(arrays.uniform_counters, f.first_uniform),
          .values = values.empty() ? std::span<const value_count>() : values[index],
          .value_sites = {f.value_sites[0], f.value_sites[1], f.value_sites[2]},
          .wave_size = f.wave_size};
}

struct found_names {
  /// Each with its hash.
  std::vector<std::pair<std::uint64_t, std::string_view>> names;
  string_arena storage;
};

/// Collects the names of the functions that have none yet. Several threads may offer names.
class name_search {
 public:
  name_search(std::span<block_function> functions, found_names& found) : functions_(functions), found_(&found) {
    const auto unnamed = static_cast<std::size_t>(
        std::count_if(functions.begin(), functions.end(), [](const block_function& f) { return f.name.empty(); }));
    index_.reset(unnamed);
    found.names.reserve(unnamed);
    for (std::size_t i = 0; i < functions.size(); ++i) {
      if (!functions[i].name.empty()) continue;
      if (const auto first = find(functions[i].name_hash)) {
        repeats_.emplace_back(i, *first);
      } else {
        index_.insert(functions[i].name_hash, i);
      }
    }
    missing_ = index_.size();
  }

  bool done() const noexcept { return missing_ == 0; }

  void offer(std::span<const std::string_view> names, std::span<const std::uint64_t> hashes) {
    const std::lock_guard lock(mutex_);
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto at = find(hashes[i]);
      if (!at || !functions_[*at].name.empty() || names[i].empty()) continue;
      functions_[*at].name = found_->names.emplace_back(hashes[i], found_->storage.keep(names[i])).second;
      if (--missing_ != 0) continue;
      for (const auto& [repeat, first] : repeats_) functions_[repeat].name = functions_[first].name;
    }
  }

  /// The position of a function that is still without a name.
  std::size_t first_missing() const noexcept {
    std::size_t i = 0;
    while (!functions_[i].name.empty()) ++i;
    return i;
  }

 private:
  std::optional<std::size_t> find(std::uint64_t name_hash) const {
    return index_.find(name_hash, [&](std::size_t at) { return functions_[at].name_hash == name_hash; });
  }

  std::span<block_function> functions_;
  found_names* found_;
  hash_index index_;
  std::vector<std::pair<std::size_t, std::size_t>> repeats_;
  std::atomic<std::size_t> missing_{0};
  std::mutex mutex_;
};

/// What a merger can offer to the reading of a name table. All of it is safe to call from several threads.
struct name_aids {
  /// A memory of the pieces that were read without error, by a hash of their bytes. Binaries that
  /// share object files share these, and their names are most likely known already.
  std::function<bool(std::uint64_t)> knows = [](std::uint64_t) { return false; };
  std::function<void(std::uint64_t)> learn = [](std::uint64_t) {};
  /// A loop that threads may share. Its indexes start in order.
  std::function<void(std::size_t, const std::function<void(std::size_t)>&)> for_each =
      [](std::size_t count, const std::function<void(std::size_t)>& body) {
        for (std::size_t i = 0; i < count; ++i) body(i);
      };
};

enum class likeness : std::uint8_t {
  different,
  /// The same shape, but maybe with other wave sizes.
  alike,
  identical,
};

class profile_block {
 public:
  profile_block() = default;
  profile_block(const profile_block&) = delete;
  profile_block& operator=(const profile_block&) = delete;
  virtual ~profile_block() = default;

  /// Bytes that only compare() understands.
  virtual std::string shape() const = 0;
  virtual likeness compare(std::string_view shape) const = 0;

  /// The functions have no names or wave sizes yet. Blocks of one shape give the same layout.
  virtual result<block_layout> read_layout() const = 0;
  /// Fails unless it completes the search.
  virtual result<void> read_names(name_search& search, const name_aids& aids) const = 0;

  // What differs from run to run.
  virtual block_arrays arrays() const = 0;
  virtual result<block_values> read_values(const block_layout& layout) const = 0;
  /// Raises each function's wave size to this block's.
  virtual void read_wave_sizes(block_layout& layout) const = 0;
  /// Gives the warnings that a block of this layout deserves.
  virtual void warn(const block_layout& layout) const = 0;
};

}  // namespace covkit::detail
