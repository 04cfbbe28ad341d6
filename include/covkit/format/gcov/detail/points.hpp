// What the readers of notes, JSON and text all do on the way to a file_view.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include <covkit/core/diagnostics.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit::detail::gcov {

using path_filter = std::function<bool(std::string_view path)>;

/// GCC keeps a decision's outcomes in one word.
inline constexpr std::uint32_t most_terms = 64;

/// Bit i is set if term i was shown to decide the outcome when true, or when false.
struct decision_outcome {
  std::uint32_t terms = 0;
  std::uint64_t when_true = 0;
  std::uint64_t when_false = 0;
};

/// GCC does not keep a term's text, so lcov names it by its index.
inline std::string_view term_name(std::uint32_t index) noexcept {
  static constexpr auto digits = [] {
    std::array<char, std::size_t{2} * most_terms> pairs{};
    for (std::size_t i = 0; i < most_terms; ++i) {
      pairs[2 * i] = static_cast<char>('0' + i / 10);
      pairs[2 * i + 1] = static_cast<char>('0' + i % 10);
    }
    return pairs;
  }();
  return std::string_view(&digits[std::size_t{2} * index], 2).substr(index < 10 ? 1 : 0);
}

/// The indexes start at `first`.
inline void add_conditions(file_builder& to, std::uint32_t line, const decision_outcome& outcome,
                           std::uint32_t first = 0) {
  for (std::uint32_t i = 0; i < outcome.terms; ++i) {
    to.add(condition{line, outcome.terms, first + i, true, false, term_name(i)}, (outcome.when_true >> i) & 1U);
    to.add(condition{line, outcome.terms, first + i, false, false, term_name(i)}, (outcome.when_false >> i) & 1U);
  }
}

inline void warn_negative(const warning_handler& handler, location where, std::uint64_t times = 1) {
  if (!handler || times == 0) return;
  handler({warning_kind::negative_count,
           "a negative count is taken as 0; if the program has threads, compile it with -fprofile-update=atomic",
           std::move(where), times});
}

}  // namespace covkit::detail::gcov
