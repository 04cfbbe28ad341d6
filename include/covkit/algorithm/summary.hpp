// The totals of a whole coverage, and thresholds that compare with them exactly.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/algorithm/merge.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/totals.hpp>

namespace covkit {

/// A point counts once, under however many test names it stands.
COVKIT_API totals summarize(const coverage& data);

namespace detail {

/// hit / found in percent, cut and not rounded: three whole digits, then `decimals` more.
inline std::string percent_digits(tally rate, std::size_t decimals) {
  std::string digits = std::to_string(rate.hit / rate.found);
  for (std::uint64_t rest = rate.hit % rate.found; digits.size() < 3 + decimals; rest = 10 * rest % rate.found) {
    digits += static_cast<char>('0' + 10 * rest / rate.found);
  }
  return digits;
}

/// Such digits as people write them: "08950" is "89.50".
inline std::string percent_text(std::string_view digits) {
  const std::size_t zeros = std::min<std::size_t>(digits.find_first_not_of('0'), 2);
  return concat(digits.substr(zeros, 3 - zeros), digits.size() > 3 ? "." : "", digits.substr(3));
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

  /// Whether the rate is above it, by however little.
  bool is_exceeded_by(tally rate) const {
    if (rate.found == 0) return false;
    const std::string cut = detail::percent_digits(rate, digits_.size() - 3);
    std::uint64_t rest = rate.hit % rate.found;
    for (std::size_t digit = 1; digit < cut.size(); ++digit) rest = 10 * rest % rate.found;
    return cut > digits_ || (cut == digits_ && rest != 0);
  }

  /// "89.5", with no percent sign.
  std::string text() const { return detail::percent_text(digits_); }

 private:
  explicit threshold(std::string digits) : digits_(std::move(digits)) {}

  std::string digits_;
};

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/summary_body.hpp>
#endif
