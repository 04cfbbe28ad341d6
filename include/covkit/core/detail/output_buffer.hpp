// Collects a writer's small pieces into blocks. The first failed write sticks, so a writer
// streams freely and asks once.
#pragma once

#include <charconv>
#include <concepts>
#include <cstring>
#include <memory>
#include <string_view>

#include <covkit/core/output.hpp>

namespace covkit::detail {

class output_buffer {
 public:
  explicit output_buffer(output_ref out) : out_(out), block_(new char[block_size]) {}

  output_buffer& operator<<(std::string_view bytes) {
    if (bytes.size() > block_size - used_) {
      drain();
      if (bytes.size() > block_size) {
        send(bytes);
        return *this;
      }
    }
    if (!bytes.empty()) std::memcpy(block_.get() + used_, bytes.data(), bytes.size());
    used_ += bytes.size();
    return *this;
  }

  output_buffer& operator<<(char c) { return *this << std::string_view(&c, 1); }

  template <std::integral Number>
  output_buffer& operator<<(Number number) {
    constexpr std::size_t most_digits = 21;
    if (most_digits > block_size - used_) drain();
    char* const at = block_.get() + used_;
    used_ += static_cast<std::size_t>(std::to_chars(at, at + most_digits, number).ptr - at);
    return *this;
  }

  /// Whether everything sent on so far was taken.
  const result<void>& status() const noexcept { return status_; }

  result<void> flush() {
    drain();
    return status_;
  }

 private:
  static constexpr std::size_t block_size = std::size_t{1} << 17;

  void send(std::string_view bytes) {
    if (status_ && !bytes.empty()) status_ = out_.write(bytes);
  }

  void drain() {
    send({block_.get(), used_});
    used_ = 0;
  }

  output_ref out_;
  std::unique_ptr<char[]> block_;
  std::size_t used_ = 0;
  result<void> status_;
};

}  // namespace covkit::detail
