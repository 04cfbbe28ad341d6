// Collects a writer's small pieces into blocks. The first failed write sticks, so a writer
// streams freely and asks once.
#pragma once

#include <charconv>
#include <concepts>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

#include <covkit/core/output.hpp>

namespace covkit::detail {

class output_buffer {
 public:
  explicit output_buffer(output_ref out) : out_(out), block_(new char[block_size]) {}

  output_buffer& operator<<(std::string_view bytes) {
    if (bytes.size() > block_size - used_) return spill(bytes);
    if (!bytes.empty()) std::memcpy(block_.get() + used_, bytes.data(), bytes.size());
    used_ += bytes.size();
    return *this;
  }

  output_buffer& operator<<(char c) {
    if (used_ == block_size) drain();
    block_[used_++] = c;
    return *this;
  }

  template <std::integral Number>
  output_buffer& operator<<(Number number) {
    if (std::cmp_greater_equal(number, 0) && number < 10) return *this << static_cast<char>('0' + number);
    return put_digits(number);
  }

  /// Whether everything sent on so far was taken.
  const result<void>& status() const noexcept { return status_; }

  result<void> flush() {
    drain();
    return status_;
  }

 private:
  static constexpr std::size_t block_size = std::size_t{1} << 17;

  template <std::integral Number>
  output_buffer& put_digits(Number number) {
    constexpr std::size_t most_digits = 21;
    char spare[most_digits];
    char* const at = most_digits <= block_size - used_ ? block_.get() + used_ : spare;
    const auto size = static_cast<std::size_t>(std::to_chars(at, at + most_digits, number).ptr - at);
    if (at == spare) return *this << std::string_view(spare, size);
    used_ += size;
    return *this;
  }

  /// Sends only whole blocks, which a file system takes a third faster than ragged ones.
  [[gnu::noinline]] output_buffer& spill(std::string_view bytes) {
    bytes.remove_prefix(bytes.copy(block_.get() + used_, block_size - used_));
    used_ = block_size;
    drain();
    const std::size_t whole = bytes.size() / block_size * block_size;
    send(bytes.substr(0, whole));
    used_ = bytes.substr(whole).copy(block_.get(), block_size);
    return *this;
  }

  void send(std::string_view bytes) {
    if (status_ && !bytes.empty()) status_ = out_.write(bytes);
  }

  [[gnu::noinline]] void drain() {
    send({block_.get(), used_});
    used_ = 0;
  }

  output_ref out_;
  std::unique_ptr<char[]> block_;
  std::size_t used_ = 0;
  result<void> status_;
};

}  // namespace covkit::detail
