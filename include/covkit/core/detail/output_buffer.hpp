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

/// Appends to memory that has room.
struct short_text {
  static constexpr std::size_t most_digits = 21;

  char* end;

  short_text& operator<<(std::string_view bytes) noexcept {
    if (!bytes.empty()) std::memcpy(end, bytes.data(), bytes.size());
    end += bytes.size();
    return *this;
  }

  short_text& operator<<(char c) noexcept {
    *end++ = c;
    return *this;
  }

  template <std::integral Number>
  short_text& operator<<(Number number) noexcept {
    if (std::cmp_greater_equal(number, 0) && number < 10) return *this << static_cast<char>('0' + number);
    end = std::to_chars(end, end + most_digits, number).ptr;
    return *this;
  }
};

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
    return put_short<short_text::most_digits>([number](short_text& text) { text << number; });
  }

  /// Calls fill(short_text&), which adds at most `Most` bytes. The room is checked once, and not for each piece.
  template <std::size_t Most, class Fill>
  output_buffer& put_short(const Fill& fill) {
    char spare[Most];
    char* const start = Most <= block_size - used_ ? block_.get() + used_ : spare;
    short_text text{start};
    fill(text);
    const auto size = static_cast<std::size_t>(text.end - start);
    if (start == spare) return *this << std::string_view(spare, size);
    used_ += size;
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
