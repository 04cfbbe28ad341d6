// The growing output of a decompressor, held to limits::inflated_bytes and limits::inflation_ratio.
//
// Room is handed out in small steps, and each step checks the output so far against the input
// consumed so far. So a bomb is stopped as it goes off, whatever size its header declares.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include <covkit/core/detail/text.hpp>
#include <covkit/core/diagnostics.hpp>

namespace covkit::detail {

class inflation_buffer {
 public:
  /// `options` must outlive the buffer. The declared size is only a hint, believed as far as the
  /// size of the input makes it likely.
  inflation_buffer(const read_options& options, std::size_t input_size, std::uint64_t declared_size = 0)
      : options_(&options), step_(std::min<std::size_t>(input_size, longest_step / 8) * 8) {
    constexpr std::uint64_t slack = 1024;
    const std::uint64_t likely =
        std::min({declared_size, std::uint64_t{input_size} * 64, options.limits.inflated_bytes, ratio_free_bytes});
    bytes_.reserve(static_cast<std::size_t>(likely + slack));
  }

  char* data() noexcept { return bytes_.data(); }
  /// How many bytes from data() may be written.
  std::size_t room() const noexcept { return bytes_.size(); }

  /// Makes room() at least `produced + more`, and may move data(). `more` is the caller's own
  /// bound, such as its format's largest block.
  result<void> make_room(std::size_t produced, std::size_t more, std::uint64_t consumed) {
    if (produced + more <= room()) return {};
    COVKIT_TRY(check(produced, consumed));
    const std::size_t needed = produced + more;
    const std::size_t roomy = needed + step_;
    bytes_.resize(needed <= bytes_.capacity() ? std::min(roomy, bytes_.capacity()) : roomy);
    return {};
  }

  /// Forgets the first `size` bytes, and moves the following ones, up to `produced`, to the front.
  void forget(std::size_t size, std::size_t produced) noexcept {
    std::memmove(data(), data() + size, produced - size);
    forgotten_ += size;
  }

  /// Hands over the first `produced` bytes.
  result<std::string> finish(std::size_t produced, std::uint64_t consumed) {
    COVKIT_TRY(check(produced, consumed));
    bytes_.resize(produced);
    return std::move(bytes_);
  }

  result<void> check(std::uint64_t produced, std::uint64_t consumed) const {
    const limits& most = options_->limits;
    produced += forgotten_;
    if (produced > most.inflated_bytes) {
      return past_limit("the size of the decompressed data", "inflated_bytes", most.inflated_bytes, {options_->name});
    }
    if (produced > ratio_free_bytes && produced / std::max<std::uint64_t>(consumed, 1) > most.inflation_ratio) {
      return past_limit(concat("expanding ", counted(consumed, "compressed byte"), " to ", produced), "inflation_ratio",
                        most.inflation_ratio, {options_->name});
    }
    return {};
  }

 private:
  static constexpr std::uint64_t ratio_free_bytes = std::uint64_t{64} << 20;
  // New room is zero-filled. This much is still in the cache when it is written again.
  static constexpr std::size_t longest_step = std::size_t{1} << 17;

  const read_options* options_;
  std::size_t step_;
  std::uint64_t forgotten_ = 0;
  std::string bytes_;
};

}  // namespace covkit::detail
