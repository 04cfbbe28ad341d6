// The numbers and positions of one line of a Callgrind profile.
//
// Nearly all of a profile is such lines, so this makes one pass with no search for the line's end.
// The caller guarantees that a newline follows, and nothing here steps over one. A read that fails
// leaves the place unchanged.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <covkit/core/detail/text.hpp>

namespace covkit::detail::callgrind {

constexpr bool is_space(char c) noexcept { return c <= ' ' && (c == ' ' || c == '\t' || c == '\r'); }
constexpr bool starts_position(char c) noexcept { return is_digit(c) || c == '+' || c == '*' || c == '-'; }

[[gnu::always_inline]] constexpr const char* skip_spaces(const char* at) noexcept {
  while (is_space(*at)) ++at;
  return at;
}

/// The "fn" of "fn=main" or the "events" of "events: Ir". Empty if the line is of neither form.
constexpr std::string_view key_of(std::string_view line) noexcept {
  std::size_t size = 0;
  while (size < line.size() && is_letter(line[size])) ++size;
  return {line.data(), size < line.size() && (line[size] == '=' || line[size] == ':') ? size : 0};
}

/// A key of up to seven letters as a number, to switch on.
constexpr std::uint64_t tag(std::string_view key) noexcept {
  std::uint64_t packed = 0;
  for (const char c : key) packed = packed << 8 | static_cast<unsigned char>(c);
  return packed;
}

// Plain fields are what profilers write nearly always: a short decimal number or "*", and one space
// between two. These functions move `at` to the byte after the field, and check nothing beyond it.

[[gnu::always_inline]] inline bool plain_space(const char*& at) noexcept {
  if (*at != ' ') return false;
  ++at;
  return true;
}

[[gnu::always_inline]] inline bool plain_number(const char*& at, std::uint64_t& value) noexcept {
  const auto digit_at = [](const char* p) { return std::uint64_t{static_cast<unsigned char>(*p)} - '0'; };
  constexpr std::ptrdiff_t digits_that_fit = 19;
  const char* const start = at;
  value = digit_at(at);
  if (value > 9) return false;
  if (digit_at(++at) > 9) return true;
  for (; digit_at(at) <= 9; ++at) value = 10 * value + digit_at(at);
  return at - start <= digits_that_fit;
}

[[gnu::always_inline]] inline bool plain_position(const char*& at, std::uint64_t& value) noexcept {
  const char sign = *at;
  if (sign >= '0') return plain_number(at, value);
  if (sign != '+' && sign != '-') return *at++ == '*';
  std::uint64_t step = 0;
  if (!plain_number(++at, step)) return false;
  value += sign == '+' ? step : 0 - step;
  return true;
}

/// Reads fields of any form.
class fields {
 public:
  /// Starts where `text` does, and goes on to the newline, which may lie past its end.
  explicit fields(std::string_view text) noexcept : at_(text.data()) { at_ = skip_spaces(at_); }

  const char* place() const noexcept { return at_; }
  bool at_end() const noexcept { return *at_ == '\n'; }

  /// The next field, for a message.
  std::string_view word() const noexcept {
    const char* end = at_;
    while (!is_blank(*end)) ++end;
    return {at_, static_cast<std::size_t>(end - at_)};
  }

  bool skip(char sign) noexcept {
    if (*at_ != sign) return false;
    ++at_;
    return true;
  }

  /// A decimal or 0x hexadecimal number of 64 bits, ended by a blank or by `stop`.
  [[gnu::always_inline]] bool number(std::uint64_t& value, char stop = ' ') noexcept {
    const char* end = at_;
    const bool fits = end[0] == '0' && (end[1] == 'x' || end[1] == 'X') ? hexadecimal(end, value) : decimal(end, value);
    return fits && (*end == stop || is_blank(*end)) && move_to(end);
  }

  /// Absolute, or "+n", "-n" or "*" from `value`. Sums wrap, as pprof's differences of addresses do.
  [[gnu::always_inline]] bool position(std::uint64_t& value) noexcept {
    const char sign = *at_;
    if (sign == '*') return is_blank(at_[1]) && move_to(at_ + 1);
    if (sign != '+' && sign != '-') return number(value);
    fields rest = *this;
    std::uint64_t step = 0;
    if (!rest.skip(sign) || !rest.number(step)) return false;
    value += sign == '+' ? step : 0 - step;
    *this = rest;
    return true;
  }

 private:
  bool move_to(const char* at) noexcept {
    at_ = skip_spaces(at);
    return true;
  }

  [[gnu::always_inline]] static bool decimal(const char*& at, std::uint64_t& value) noexcept {
    const char* const start = at;
    if (plain_number(at, value)) return true;
    const auto checked = parse_number({start, static_cast<std::size_t>(at - start)});
    value = checked.value_or(0);
    return checked.has_value();
  }

  static bool hexadecimal(const char*& at, std::uint64_t& value) noexcept {
    const char* const start = at += 2;
    std::uint64_t sum = 0;
    for (; is_digit(*at) || ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'f'); ++at) {
      if (sum >> 60 != 0) return false;
      sum = sum << 4 | static_cast<std::uint64_t>((*at & 0xf) + 9 * (*at >> 6));  // Letters have bit 6 set.
    }
    value = sum;
    return at != start;
  }

  const char* at_;
};

}  // namespace covkit::detail::callgrind
