// Reads binary data in order, and is the one place that checks bounds.
//
// A read past the end yields zero or no bytes and makes the cursor fail for good, so a parser
// reads a whole record and then asks once. The first failure is the one that is reported.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <string_view>

#include <covkit/core/detail/bytes.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/core/result.hpp>

namespace covkit::detail {

class cursor {
 public:
  /// `base` is the offset of `bytes` in their file, for messages.
  explicit cursor(std::string_view bytes, std::endian order = std::endian::little, std::uint64_t base = 0) noexcept
      : bytes_(bytes), base_(base), order_(order) {}

  bool ok() const noexcept { return !failed_; }
  /// True after a failure too, so that loops end.
  bool at_end() const noexcept { return remaining() == 0; }
  std::size_t remaining() const noexcept { return bytes_.size() - position_; }
  std::size_t position() const noexcept { return position_; }
  std::uint64_t file_offset() const noexcept { return base_ + position_; }
  std::string_view rest() const noexcept { return bytes_.substr(position_); }
  std::endian order() const noexcept { return order_; }

  std::string_view bytes(std::uint64_t size) noexcept {
    if (size > remaining()) {
      fail(size);
      return {};
    }
    const std::string_view taken(bytes_.data() + position_, static_cast<std::size_t>(size));
    position_ += taken.size();
    return taken;
  }

  /// `count` items of `size` bytes; the product cannot wrap.
  std::string_view array(std::uint64_t count, std::uint64_t size) noexcept {
    constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
    return bytes(size != 0 && count > most / size ? most : count * size);
  }

  /// A cursor over the next `size` bytes. It has failed if they are not there.
  cursor sub(std::uint64_t size) noexcept {
    const std::uint64_t start = file_offset();
    const std::string_view taken = bytes(size);
    return failed_ ? *this : cursor(taken, order_, start);
  }

  void skip(std::uint64_t size) noexcept { bytes(size); }
  /// Skips to a multiple of `alignment`, counted from the start of this cursor's bytes.
  void align(std::uint64_t alignment) noexcept { skip(padding(position_, alignment)); }
  void seek(std::uint64_t position) noexcept {
    if (failed_) return;
    position_ = 0;
    skip(position);
  }

  template <std::unsigned_integral Word>
  Word word() noexcept {
    const std::string_view taken = bytes(sizeof(Word));
    return taken.empty() ? Word{0} : load_word<Word>(taken.data(), order_);
  }
  std::uint8_t u8() noexcept { return word<std::uint8_t>(); }
  std::uint16_t u16() noexcept { return word<std::uint16_t>(); }
  std::uint32_t u32() noexcept { return word<std::uint32_t>(); }
  std::uint64_t u64() noexcept { return word<std::uint64_t>(); }

  /// Unsigned LEB128. A number past 64 bits reads as 2^64-1, which no later bounds check accepts.
  std::uint64_t uleb() noexcept {
    const std::uint8_t first = u8();
    return first < 0x80 ? first : rest_of_uleb(first & 0x7fU);
  }

  /// "FILE: byte 4096: truncated: WHAT needs 96 bytes, but 40 remain", if a read has failed.
  result<void> check(std::string_view what, std::string_view file) const {
    if (!failed_) return {};
    return error{error_code::truncated,
                 concat("truncated: ", what, " needs ", counted(wanted_, "byte"), ", but ", bytes_.size() - failed_at_,
                        " remain"),
                 {std::string(file), 0, base_ + failed_at_}};
  }

 private:
  std::uint64_t rest_of_uleb(std::uint64_t value) noexcept {
    for (unsigned shift = 7;; shift = shift < 64 ? shift + 7 : shift) {
      const std::uint8_t byte = u8();
      const std::uint64_t bits = byte & 0x7fU;
      if (bits != 0) {
        const bool fits = shift < 64 && (bits << shift) >> shift == bits;
        value |= fits ? bits << shift : std::numeric_limits<std::uint64_t>::max();
      }
      if (byte < 0x80) return value;
    }
  }

  void fail(std::uint64_t wanted) noexcept {
    if (!failed_) {
      failed_ = true;
      failed_at_ = position_;
      wanted_ = wanted;
    }
    position_ = bytes_.size();
  }

  std::string_view bytes_;
  std::size_t position_ = 0;
  std::uint64_t base_;
  std::size_t failed_at_ = 0;
  std::uint64_t wanted_ = 0;
  std::endian order_;
  bool failed_ = false;
};

}  // namespace covkit::detail
