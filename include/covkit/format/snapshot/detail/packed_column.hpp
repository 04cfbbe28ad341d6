// A column of unsigned numbers in a snapshot. All have the same number of bits: the least of 0, 1, 2, 4, 8, 16, 32
// and 64 that holds the largest.
//
// A packed_column borrows its bytes, which need no alignment.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <covkit/core/detail/cursor.hpp>

namespace covkit::detail::snapshots {

template <unsigned Bits>
using word_of = std::conditional_t<
    Bits <= 8, std::uint8_t,
    std::conditional_t<Bits == 16, std::uint16_t, std::conditional_t<Bits == 32, std::uint32_t, std::uint64_t>>>;

/// Calls `visit` with the width as a constant, so that its loop is compiled for each one. 0 is left out.
template <class Visit>
void with_width(unsigned bits, const Visit& visit) {
  switch (bits) {
    case 1: return visit(std::integral_constant<unsigned, 1>());
    case 2: return visit(std::integral_constant<unsigned, 2>());
    case 4: return visit(std::integral_constant<unsigned, 4>());
    case 8: return visit(std::integral_constant<unsigned, 8>());
    case 16: return visit(std::integral_constant<unsigned, 16>());
    case 32: return visit(std::integral_constant<unsigned, 32>());
    case 64: return visit(std::integral_constant<unsigned, 64>());
    default: return;
  }
}

struct packed_column {
  std::string_view bytes = {};
  unsigned bits = 0;

  /// Nothing if the width is none of the known ones, or the bytes are not there.
  static std::optional<packed_column> read(cursor& in, std::size_t rows) noexcept {
    const unsigned width = in.u8();
    if (width > 64 || (width != 0 && !std::has_single_bit(width))) return std::nullopt;
    if (width > 8) in.align(width / 8);
    const std::string_view content = in.bytes((std::uint64_t{rows} * width + 7) / 8);
    if (!in.ok()) return std::nullopt;
    return packed_column{content, width};
  }

  /// The numbers where they lie, or null unless they have this machine's form of a Word.
  template <class Word>
  const Word* in_place() const noexcept {
    const bool fits = std::endian::native == std::endian::little && bits == 8 * sizeof(Word) &&
                      reinterpret_cast<std::uintptr_t>(bytes.data()) % alignof(Word) == 0;
    return fits ? reinterpret_cast<const Word*>(bytes.data()) : nullptr;
  }

  /// Fills `values` with the rows from `first` on, which is a multiple of 8. The column must have them.
  void unpack(std::span<std::uint64_t> values, std::size_t first = 0) const noexcept {
    if (bits == 0) return std::fill(values.begin(), values.end(), 0);
    const char* const from = bytes.data() + first / 8 * bits;
    with_width(bits,
               [from, to = values.data(), rows = values.size()]<unsigned Bits>(std::integral_constant<unsigned, Bits>) {
                 if constexpr (Bits >= 8) {
                   for (std::size_t i = 0; i < rows; ++i) to[i] = load_word<word_of<Bits>>(from + i * (Bits / 8));
                 } else {
                   constexpr std::size_t per_byte = 8 / Bits;
                   const auto spread = [&](std::size_t row, std::size_t count) {
                     const std::uint64_t packed = load_word<std::uint8_t>(from + row / per_byte);
                     for (std::size_t i = 0; i < count; ++i) to[row + i] = (packed >> (i * Bits)) & ((1U << Bits) - 1);
                   };
                   std::size_t row = 0;
                   for (; rows - row >= per_byte; row += per_byte) spread(row, per_byte);
                   if (row != rows) spread(row, rows - row);
                 }
               });
  }
};

/// Appends the width and the numbers. `section` starts where the section does, since the padding counts from there.
inline void append_column(std::string& section, std::span<const std::uint64_t> values, unsigned least_bits = 0) {
  std::uint64_t all = 0;
  for (const std::uint64_t value : values) all |= value;
  const unsigned needed = all == 0 ? 0 : std::bit_ceil(static_cast<unsigned>(std::bit_width(all)));
  const unsigned bits = std::max(least_bits, needed);
  section += static_cast<char>(bits);
  const std::size_t start =
      section.size() + (bits > 8 ? static_cast<std::size_t>(padding(section.size(), bits / 8)) : 0);
  section.resize(start + (values.size() * bits + 7) / 8);
  with_width(bits, [values, to = section.data() + start]<unsigned Bits>(std::integral_constant<unsigned, Bits>) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if constexpr (Bits >= 8) {
        store_word(to + i * (Bits / 8), static_cast<word_of<Bits>>(values[i]));
      } else {
        char& cell = to[i * Bits / 8];
        cell = static_cast<char>(static_cast<unsigned char>(cell) | (values[i] << (i * Bits % 8)));
      }
    }
  });
}

}  // namespace covkit::detail::snapshots
