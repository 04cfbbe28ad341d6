// Reads an lcov tracefile, one section per call to next(). Accepts lcov 1.x and 2.x, and what
// other tools write in their name.
//
// The caller keeps the text alive. A record is valid until the following next(); put it into a
// merger to keep it. Once next() has failed it keeps returning the same error.
#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/stream.hpp>
#include <covkit/format/lcov/detail/parser.hpp>
#include <covkit/model/totals.hpp>  // Programs may count on getting it from here.

namespace covkit::lcov {

class reader {
 public:
  explicit reader(std::string_view text, read_options options = {}) : parser_(text, std::move(options)) {}
  template <std::same_as<std::string> Temporary>
  explicit reader(Temporary&&, read_options = {}) = delete;

  result<const file_view*> next() {
    return next_if([](std::string_view) { return true; });
  }

  /// Skips the sections whose path is not `wanted`, without parsing their numbers.
  template <class Wanted>
  result<const file_view*> next_if(const Wanted& wanted) {
    return parser_.next_if(wanted);
  }

  /// How much of the text has been read. The current record may still refer to it.
  std::size_t offset() const noexcept { return parser_.offset(); }

 private:
  detail::tracefile::parser parser_;
};

}  // namespace covkit::lcov
