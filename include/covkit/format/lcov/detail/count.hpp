// Execution counts as tools really print them: "12", "-1", "3.0", "2.5e+07".
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include <covkit/core/counters.hpp>
#include <covkit/core/detail/text.hpp>

namespace covkit::detail::tracefile {

struct count {
  std::uint64_t value = 0;
  bool negative = false;
  bool saturated = false;

  void push_digit(char digit) noexcept {
    saturated |= value > largest_count / 10;
    value *= 10;
    saturated |= add_count(value, static_cast<std::uint64_t>(digit - '0'));
    if (saturated) value = largest_count;
  }
};

/// Exact, with no floating point. Nothing if the text is not a whole number.
inline std::optional<count> parse_count(std::string_view text) noexcept {
  const bool minus = consume(text, "-");
  if (!minus) consume(text, "+");
  std::int64_t exponent = 0;
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::string_view power = text.substr(mark + 1);
    consume(power, "+");
    const auto parsed = parse_number<std::int16_t>(power);
    if (!parsed) return std::nullopt;
    exponent = *parsed;
    text = text.substr(0, mark);
  }
  const std::string_view whole = take_until(text, '.');
  if (whole.empty() && text.empty()) return std::nullopt;

  count number;
  std::int64_t before_point = static_cast<std::int64_t>(whole.size()) + exponent;
  for (const std::string_view digits : {whole, text}) {
    for (const char digit : digits) {
      if (!is_digit(digit) || (before_point <= 0 && digit != '0')) return std::nullopt;
      if (before_point-- > 0) number.push_digit(digit);
    }
  }
  for (; before_point > 0 && number.value != 0 && !number.saturated; --before_point) number.push_digit('0');
  if (minus) return count{0, number.value != 0, false};
  return number;
}

}  // namespace covkit::detail::tracefile
