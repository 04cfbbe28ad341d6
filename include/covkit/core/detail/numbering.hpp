// Numbers distinct keys from 0, so that what goes with each can stand in a plain array.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>

namespace covkit::detail {

/// `Key` is std::uint64_t, or std::string_view, whose text stays borrowed.
template <class Key>
class numbering {
 public:
  std::size_t size() const noexcept { return keys_.size(); }
  const Key& operator[](std::size_t number) const noexcept { return keys_[number]; }

  std::optional<std::size_t> find(Key key) const {
    return index_.find(hash_of(key), [&](std::size_t number) { return keys_[number] == key; });
  }

  /// For a key that find() did not find.
  std::size_t add(const Key& key) {
    index_.insert(hash_of(key), keys_.size());
    keys_.push_back(key);
    return keys_.size() - 1;
  }

  std::size_t find_or_add(Key key) {
    const std::optional<std::size_t> known = find(key);
    return known ? *known : add(key);
  }

 private:
  static std::uint64_t hash_of(std::uint64_t key) noexcept { return key; }
  static std::uint64_t hash_of(std::string_view key) noexcept { return hash_bytes(key); }

  std::vector<Key> keys_;
  hash_index index_;
};

/// Where each text first stands in an array of the caller's. The texts stay borrowed.
class first_positions {
 public:
  /// Gives the text's first position.
  std::size_t add(std::string_view text, std::size_t position) {
    const std::size_t number = texts_.find_or_add(text);
    if (number == positions_.size()) positions_.push_back(position);
    return positions_[number];
  }

  std::optional<std::size_t> find(std::string_view text) const {
    const std::optional<std::size_t> number = texts_.find(text);
    return number ? std::optional(positions_[*number]) : std::nullopt;
  }

  bool empty() const noexcept { return positions_.empty(); }

 private:
  numbering<std::string_view> texts_;
  std::vector<std::size_t> positions_;
};

}  // namespace covkit::detail
