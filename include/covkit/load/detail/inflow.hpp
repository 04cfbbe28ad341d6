// Takes an input that arrives block by block, from a pipe or out of gzip.
//
// If its start shows a format that can stream, each block is read and forgotten. Any other input is gathered whole.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/load/detail/format_steps.hpp>

namespace covkit::detail {

class inflow {
 public:
  static constexpr std::size_t block_size = std::size_t{256} << 10;

  /// `open` is shown the start of the input, and gives a reader for it or none. It must outlive this object.
  explicit inflow(function_ref<stream_reader(std::string_view start)> open) : open_(open) {}

  result<void> write(std::string_view bytes) {
    held_ += bytes;
    if (held_.size() < due_) return {};
    if (!std::exchange(opened_, true)) stream_ = open_(held_);
    if (!stream_) return {};
    COVKIT_ASSIGN(const std::size_t used, stream_(held_, false));
    held_.erase(0, used);
    // Doubling keeps the search for the end of one huge record linear.
    due_ = std::max(block_size, 2 * held_.size());
    return {};
  }

  /// The whole input, or nothing if it was streamed.
  result<std::optional<input_file>> finish() {
    if (!stream_) return input_file(std::move(held_));
    COVKIT_TRY(stream_(held_, true));
    return std::nullopt;
  }

 private:
  function_ref<stream_reader(std::string_view)> open_;
  bool opened_ = false;
  stream_reader stream_;
  std::string held_;
  std::size_t due_ = block_size;
};

}  // namespace covkit::detail
