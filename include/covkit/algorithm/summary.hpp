// The totals of a whole coverage, and thresholds that compare with them exactly.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/algorithm/merge.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/model/totals.hpp>

namespace covkit {

/// A point counts once, under however many test names it stands.
inline totals summarize(const coverage& data) {
  const coverage by_file = forget_test_names(data);
  totals sum;
  for (const file_view& file : by_file.files()) sum += summarize(file);
  return sum;
}

namespace detail {

/// hit / found in percent, cut and not rounded: three whole digits, then `decimals` more.
inline std::string percent_digits(tally rate, std::size_t decimals) {
  std::string digits = std::to_string(rate.hit / rate.found);
  for (std::uint64_t rest = rate.hit % rate.found; digits.size() < 3 + decimals; rest = 10 * rest % rate.found) {
    digits += static_cast<char>('0' + 10 * rest / rate.found);
  }
  return digits;
}

}  // namespace detail

/// A percentage, kept as its decimal digits: 89.96 fails 90, and 7 of 11 passes 63.63 but not 63.64.
class threshold {
 public:
  /// Takes "90", "89.5" or "90%", from 0 to 100.
  static result<threshold> parse(std::string_view text) {
    std::string_view decimals = detail::trim(text);
    if (decimals.ends_with('%')) decimals.remove_suffix(1);
    const std::string_view whole = detail::take_until(decimals, '.');
    const auto number = whole.empty() && !decimals.empty() ? 0 : detail::parse_number(whole);
    if (!number || !std::all_of(decimals.begin(), decimals.end(), detail::is_digit) || *number > 100 ||
        (*number == 100 && decimals.find_first_not_of('0') != std::string_view::npos)) {
      return error{error_code::argument,
                   "expected a percentage from 0 to 100, such as 90 or 89.5, found " + detail::excerpt(text)};
    }
    return threshold(std::to_string(1000 + *number).substr(1) + std::string(decimals));
  }

  /// A tally of nothing has no rate and misses nothing, so it passes.
  bool is_met_by(tally rate) const {
    return rate.found == 0 || detail::percent_digits(rate, digits_.size() - 3) >= digits_;
  }

 private:
  explicit threshold(std::string digits) : digits_(std::move(digits)) {}

  std::string digits_;
};

}  // namespace covkit
