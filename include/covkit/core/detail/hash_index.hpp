// Finds an item's position in the caller's own array by its hash. It stores no keys, so a table
// of long names costs eight bytes a slot.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <covkit/core/detail/bytes.hpp>
#include <covkit/core/detail/prefetch.hpp>

namespace covkit::detail {

/// Mangled names run to hundreds of bytes, where std::hash's one chain of multiplications shows in
/// every profile. This keeps four going at once.
inline std::uint64_t hash_bytes(std::string_view bytes) noexcept {
  constexpr std::size_t stride = 32;
  if (bytes.size() < stride) return std::hash<std::string_view>{}(bytes);
  const auto mix = [](std::uint64_t state, std::uint64_t word) {
    return std::rotl((state ^ word) * 0x9e3779b97f4a7c15U, 31);
  };
  std::uint64_t a = 1;
  std::uint64_t b = 2;
  std::uint64_t c = 3;
  std::uint64_t d = bytes.size();
  const auto take = [&](const char* block) {
    a = mix(a, load_word<std::uint64_t>(block));
    b = mix(b, load_word<std::uint64_t>(block + 8));
    c = mix(c, load_word<std::uint64_t>(block + 16));
    d = mix(d, load_word<std::uint64_t>(block + 24));
  };
  const char* const last = bytes.data() + bytes.size() - stride;
  for (const char* block = bytes.data(); block < last; block += stride) take(block);
  take(last);
  return mix(mix(mix(mix(0, a), b), c), d);
}

class hash_index {
 public:
  /// The position for which `matches(position)` holds.
  template <class Matches>
  std::optional<std::size_t> find(std::uint64_t hash, const Matches& matches) const {
    if (slots_.empty()) return std::nullopt;
    const std::uint32_t tag = tag_of(hash);
    for (std::size_t i = home(tag); slots_[i].position != vacant; i = after(i)) {
      if (slots_[i].tag == tag && matches(std::size_t{slots_[i].position})) return slots_[i].position;
    }
    return std::nullopt;
  }

  /// As find(), but an item that is not there is recorded, at `position`.
  template <class Matches>
  std::optional<std::size_t> find_or_insert(std::uint64_t hash, std::size_t position, const Matches& matches) {
    if (2 * size_ >= slots_.size()) grow();
    const std::uint32_t tag = tag_of(hash);
    std::size_t i = home(tag);
    for (; slots_[i].position != vacant; i = after(i)) {
      if (slots_[i].tag == tag && matches(std::size_t{slots_[i].position})) return slots_[i].position;
    }
    slots_[i] = {tag, static_cast<std::uint32_t>(position)};
    ++size_;
    return std::nullopt;
  }

  /// Starts loading the slot that a find() or insert() a few steps later will want.
  void look_ahead(std::uint64_t hash) const noexcept { prefetch(slots_.data() + home(tag_of(hash))); }

  /// Records an item that find() did not find. Positions are below 2^32-1.
  void insert(std::uint64_t hash, std::size_t position) {
    if (2 * ++size_ > slots_.size()) grow();
    place({tag_of(hash), static_cast<std::uint32_t>(position)});
  }

  std::size_t size() const noexcept { return size_; }

  /// Takes no time, and keeps the memory.
  void clear() noexcept {
    slots_.clear();
    size_ = 0;
  }

  /// Empties the table and sizes it for `count` items.
  void reset(std::size_t count) {
    slots_.assign(std::bit_ceil(2 * count + 2), slot{});
    size_ = 0;
  }

 private:
  static constexpr std::uint32_t vacant = 0xffffffff;
  struct slot {
    std::uint32_t tag = 0;
    std::uint32_t position = vacant;
  };

  // The multiplication spreads keys that are plain counting numbers.
  static std::uint32_t tag_of(std::uint64_t hash) noexcept {
    return static_cast<std::uint32_t>(((hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15U) >> 32);
  }
  std::size_t home(std::uint32_t tag) const noexcept {
    return static_cast<std::size_t>((std::uint64_t{tag} * slots_.size()) >> 32);
  }
  std::size_t after(std::size_t i) const noexcept { return (i + 1) & (slots_.size() - 1); }

  void place(slot item) noexcept {
    std::size_t i = home(item.tag);
    while (slots_[i].position != vacant) i = after(i);
    slots_[i] = item;
  }

  void grow() {
    std::vector<slot> old(std::max<std::size_t>(16, 2 * slots_.size()));
    old.swap(slots_);
    for (const slot item : old) {
      if (item.position != vacant) place(item);
    }
  }

  std::vector<slot> slots_;
  std::size_t size_ = 0;
};

}  // namespace covkit::detail
