// How many items an input may declare when none of its bytes stand for them.
//
// limits::declared_items is the most for any input. A small one gets less, so that a few hundred bytes cannot ask for
// gigabytes: a 256th of the limit, and 16 more items for each of its bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include <covkit/core/detail/text.hpp>
#include <covkit/core/diagnostics.hpp>

namespace covkit::detail {

class declared_budget {
 public:
  declared_budget() = default;
  declared_budget(const limits& bounds, std::uint64_t input_bytes) noexcept
      : limit_(bounds.declared_items),
        input_bytes_(input_bytes),
        most_(std::min(limit_, limit_ / share_of_empty_input + items_per_byte * input_bytes)) {}

  std::uint64_t most() const noexcept { return most_; }

  /// The error for `what` being more than most().
  error refusal(const std::string& what, location where) const {
    error refused = past_limit(what, "declared_items", limit_, std::move(where));
    if (most_ < limit_) refused.message += concat(", which allows ", most_, " for ", counted(input_bytes_, "byte"));
    return refused;
  }

 private:
  static constexpr std::uint64_t share_of_empty_input = 256;
  static constexpr std::uint64_t items_per_byte = 16;

  std::uint64_t limit_ = 0;
  std::uint64_t input_bytes_ = 0;
  std::uint64_t most_ = 0;
};

}  // namespace covkit::detail
