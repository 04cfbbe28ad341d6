// Reads the fields of well-formed records a word at a time. It declines all that is unusual, and says not why.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include <covkit/core/detail/bytes.hpp>

namespace covkit::detail::tracefile {

/// A record that it reads must start `reach` bytes before the end of a text whose last byte is a line end.
/// So no step tests for the end.
class scanner {
 public:
  static constexpr std::ptrdiff_t reach = 48;

  explicit scanner(const char* start) noexcept : at(start) {}

  const char* at;

  template <std::size_t Size>
  bool skip(const char (&text)[Size]) noexcept {
    if (std::memcmp(at, text, Size - 1) != 0) return false;
    at += Size - 1;
    return true;
  }

  /// Up to seven digits and a comma. It mostly has as many digits as the last one, and guessing so lets the processor
  /// go on to the next record before it has seen this one.
  bool line_number(std::uint32_t& value) noexcept {
    constexpr std::uint64_t above_nine_or_comma = std::uint64_t{0x7f} << 56 | above_nine >> 8;
    std::uint64_t field = line_field();
    if ((((field + above_nine_or_comma) | field) & high_bits) != 0) [[unlikely]] {
      if (!learn_width()) return false;
      field = line_field();
    }
    last_field_ = field;
    value = last_line_ = value_of(field << 8);
    at += line_size_;
    return true;
  }

  /// For a record that is likely on the line of the last one.
  bool same_line_number(std::uint32_t& value) noexcept {
    if (line_field() != last_field_) return line_number(value);
    value = last_line_;
    at += line_size_;
    return true;
  }

  /// Two numbers of up to seven digits, each with its comma.
  bool two_numbers(std::uint32_t& first, std::uint32_t& second) noexcept {
    const std::uint32_t both = load_word<std::uint32_t>(at) ^ 0x2c302c30U;  // "0,0,"
    if ((((both + 0x7f767f76U) | both) & 0x80808080U) != 0) return short_number(first) && short_number(second);
    first = both & 0xffU;
    second = both >> 16;
    at += 4;
    return true;
  }

  /// Digits and then `terminator`. Declines numbers so long that they might not fit.
  bool count(std::uint64_t& value, char terminator) noexcept {
    if (at[0] == '0' && at[1] == terminator) {
      value = 0;
      at += 2;
      return true;
    }
    const std::uint64_t digits = load_word<std::uint64_t>(at) ^ zeros;
    const unsigned width = width_of(digits);
    if (width == 0) return false;
    value = value_of(digits << (64 - 8 * width));
    const char* const first = at;
    at += width;
    for (unsigned digit = 0; (digit = static_cast<unsigned char>(*at) - unsigned{'0'}) < 10; ++at) {
      value = 10 * value + digit;
    }
    if (at - first > std::numeric_limits<std::uint64_t>::digits10) return false;
    if (terminator == '\n' && *at == '\r') ++at;
    return *at++ == terminator;
  }

 private:
  static constexpr std::uint64_t each_byte = 0x0101010101010101;
  static constexpr std::uint64_t zeros = '0' * each_byte;
  static constexpr std::uint64_t high_bits = 0x80 * each_byte;
  /// Adding it sets the high bit of a byte that is above 9.
  static constexpr std::uint64_t above_nine = 0x76 * each_byte;

  /// How many bytes, from the lowest, are 9 or less.
  static unsigned width_of(std::uint64_t digits) noexcept {
    return static_cast<unsigned>(std::countr_zero(((digits + above_nine) | digits) & high_bits)) / 8;
  }

  /// Eight digits, the first in the lowest byte. Neighbours are joined into pairs, fours and the whole.
  static std::uint32_t value_of(std::uint64_t digits) noexcept {
    digits = (digits * (1 + (10U << 8)) >> 8) & 0x00ff00ff00ff00ff;
    digits = (digits * (1 + (100U << 16)) >> 16) & 0x0000ffff0000ffff;
    return static_cast<std::uint32_t>(digits * (1 + (std::uint64_t{10000} << 32)) >> 32);
  }

  bool short_number(std::uint32_t& value) noexcept {
    const std::uint64_t digits = load_word<std::uint64_t>(at) ^ zeros;
    const unsigned width = width_of(digits);
    if (width == 0 || width == 8 || at[width] != ',') return false;
    value = value_of(digits << (64 - 8 * width));
    at += width + 1;
    return true;
  }

  /// The field's bytes at the top of a word: the values of its digits, and then 0 for its comma.
  std::uint64_t line_field() const noexcept {
    return (load_word<std::uint64_t>(at) ^ line_pattern_) << (64 - 8 * line_size_);
  }

  bool learn_width() noexcept {
    constexpr std::uint64_t zeros_and_comma = std::uint64_t{','} << 56 | zeros >> 8;
    const unsigned width = width_of(load_word<std::uint64_t>(at) ^ zeros);
    if (width == 0 || width == 8 || at[width] != ',') return false;
    line_size_ = width + 1;
    line_pattern_ = zeros_and_comma >> (64 - 8 * line_size_);
    return true;
  }

  /// Of the last line number, with its comma. It starts as "0,".
  std::size_t line_size_ = 2;
  std::uint64_t line_pattern_ = ',' << 8 | '0';
  std::uint64_t last_field_ = 0;
  std::uint32_t last_line_ = 0;
};

}  // namespace covkit::detail::tracefile
