// Takes text of a known shape, such as "[4,19]", in one step. Reports repeat a few shapes millions of times.
//
// All of this is forced inline, since it is fast only where the compiler sees the literals.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string_view>

namespace covkit::detail {

/// Unlike ==, this is no call if `literal` is one.
[[gnu::always_inline]] inline bool is_text(std::string_view text, std::string_view literal) noexcept {
  return text.size() == literal.size() &&
         (literal.empty() || std::memcmp(text.data(), literal.data(), literal.size()) == 0);
}

template <std::size_t Size>
[[gnu::always_inline]] inline bool take_part(const char*& at, const char* end, const char (&literal)[Size]) noexcept {
  constexpr std::size_t length = Size - 1;
  if (static_cast<std::size_t>(end - at) < length || std::memcmp(at, literal, length) != 0) return false;
  at += length;
  return true;
}

template <std::unsigned_integral Number>
[[gnu::always_inline]] inline bool take_part(const char*& at, const char* end, Number& into) noexcept {
  constexpr std::ptrdiff_t most_digits = std::numeric_limits<std::int64_t>::digits10;
  const char* const start = at;
  std::uint64_t value = 0;
  for (; at != end; ++at) {
    const unsigned digit = static_cast<unsigned char>(*at) - unsigned{'0'};
    if (digit > 9) break;
    value = 10 * value + digit;
  }
  into = static_cast<Number>(value);
  return at != start && at - start <= most_digits && into == value;
}

[[gnu::always_inline]] inline bool take_part(const char*& at, const char* end, bool& into) noexcept {
  into = take_part(at, end, "true");
  return into || take_part(at, end, "false");
}

[[gnu::always_inline]] inline bool take_part(const char*& at, const char* end, std::string_view& into) noexcept {
  const char* const start = at;
  while (at != end && *at >= 'A' && *at <= 'Z') ++at;
  into = {start, static_cast<std::size_t>(at - start)};
  return true;
}

/// Removes the parts from the start of `text`, if it has them all. A literal stands for itself, an unsigned variable
/// gets up to 18 digits that fit it, a bool gets "true" or "false", and a string_view gets capital letters. If this
/// fails, only the variables have changed.
template <class... Parts>
[[gnu::always_inline]] inline bool take_exactly(std::string_view& text, Parts&... parts) noexcept {
  const char* at = text.data();
  const char* const end = at + text.size();
  if (!(take_part(at, end, parts) && ...)) return false;
  text = {at, static_cast<std::size_t>(end - at)};
  return true;
}

}  // namespace covkit::detail
