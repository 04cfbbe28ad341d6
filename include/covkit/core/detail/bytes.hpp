// Integers in files: bytes plus a byte order, with no alignment assumed. All input is a
// std::string_view over bytes that the caller owns.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace covkit::detail {

template <std::unsigned_integral Word>
constexpr Word byte_swap(Word value) noexcept {
  Word swapped = 0;
  for (std::size_t i = 0; i < sizeof(Word); ++i) {
    swapped =
        static_cast<Word>(swapped | static_cast<Word>((value >> (8 * i)) & 0xffU) << (8 * (sizeof(Word) - 1 - i)));
  }
  return swapped;
}

/// Unchecked: the caller has shown that the bytes are there.
template <std::unsigned_integral Word>
Word load_word(const char* at, std::endian order = std::endian::little) noexcept {
  Word value;
  std::memcpy(&value, at, sizeof value);
  return order == std::endian::native ? value : byte_swap(value);
}

template <std::unsigned_integral Word>
void store_word(char* at, Word value, std::endian order = std::endian::little) noexcept {
  if (order != std::endian::native) value = byte_swap(value);
  std::memcpy(at, &value, sizeof value);
}

template <std::unsigned_integral Word>
void append_word(std::string& out, Word value, std::endian order = std::endian::little) {
  char bytes[sizeof value];
  store_word(bytes, value, order);
  out.append(bytes, sizeof bytes);
}

/// The bytes [offset, offset + size), if all of them exist.
constexpr std::optional<std::string_view> slice(std::string_view bytes, std::uint64_t offset,
                                                std::uint64_t size) noexcept {
  if (offset > bytes.size() || size > bytes.size() - offset) return std::nullopt;
  return bytes.substr(static_cast<std::size_t>(offset), static_cast<std::size_t>(size));
}

/// How many bytes bring `size` to a multiple of `alignment`.
constexpr std::uint64_t padding(std::uint64_t size, std::uint64_t alignment) noexcept {
  return (alignment - size % alignment) % alignment;
}

}  // namespace covkit::detail
