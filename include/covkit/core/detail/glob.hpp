// lcov 1.16's patterns: anchored, `*` is any run of bytes and `?` any one, "/" included.
#pragma once

#include <string_view>

namespace covkit::detail {

constexpr bool glob_matches(std::string_view pattern, std::string_view text) noexcept {
  // Only the latest star needs retrying: whatever an earlier one could take, it can take too.
  constexpr std::size_t none = std::string_view::npos;
  std::size_t p = 0;
  std::size_t after_star = none;
  std::size_t retry = 0;
  for (std::size_t t = 0; t < text.size();) {
    if (p < pattern.size() && pattern[p] == '*') {
      after_star = ++p;
      retry = t;
      if (p == pattern.size()) return true;
    } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == text[t])) {
      ++p;
      ++t;
    } else if (after_star != none) {
      p = after_star;
      t = ++retry;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == none;
}

}  // namespace covkit::detail
