// Writes a gzip file (RFC 1952), piece by piece.
//
// It takes the first match that a hash table offers, and uses deflate's fixed codes. That is fast and small, and the
// file is about twice the size of gzip's. The same input gives the same bytes, however it is cut into pieces.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/codec/inflate.hpp>
#include <covkit/core/output.hpp>

namespace covkit::detail {

class gzip_writer {
 public:
  explicit gzip_writer(output_ref out) : out_(out) {}

  result<void> write(std::string_view bytes) {
    while (!bytes.empty()) {
      const std::size_t taken = std::min(bytes.size(), block_size - plain_.size());
      plain_ += bytes.substr(0, taken);
      bytes.remove_prefix(taken);
      if (plain_.size() < block_size) break;
      pack_block(false);
      COVKIT_TRY(out_.write(packed_));
      packed_.clear();
    }
    return {};
  }

  result<void> finish() {
    pack_block(true);
    put_bits(0, (8 - waiting_bits_) % 8);
    put_bits(checksum_, 32);
    put_bits(size_, 32);
    return out_.write(packed_);
  }

 private:
  static constexpr std::size_t block_size = std::size_t{1} << 20;
  static constexpr std::size_t window = std::size_t{32} << 10;
  static constexpr std::size_t shortest_match = 4;
  static constexpr std::size_t longest_match = 258;
  static constexpr unsigned hash_bits = 15;
  static constexpr unsigned end_of_block = 256;

  void put_bits(std::uint32_t value, unsigned count) {
    waiting_ |= std::uint64_t{value} << waiting_bits_;
    for (waiting_bits_ += count; waiting_bits_ >= 8; waiting_bits_ -= 8, waiting_ >>= 8) {
      packed_ += static_cast<char>(waiting_ & 0xffU);
    }
  }

  /// Unlike a number, a code starts with its highest bit.
  void put_code(unsigned code, unsigned count) {
    unsigned reversed = 0;
    for (unsigned i = 0; i < count; ++i) reversed = reversed << 1 | (code >> i & 1U);
    put_bits(reversed, count);
  }

  void put_symbol(unsigned symbol) {
    if (symbol < 144) return put_code(0x30 + symbol, 8);
    if (symbol < 256) return put_code(0x190 + symbol - 144, 9);
    if (symbol < 280) return put_code(symbol - 256, 7);
    put_code(0xc0 + symbol - 280, 8);
  }

  /// How many low bits of `value` follow its symbol, which stands for the `leading` ones.
  static unsigned extra_bits(unsigned value, unsigned leading) noexcept {
    return std::max(32U - static_cast<unsigned>(std::countl_zero(value)), leading) - leading;
  }

  void put_match(std::size_t length, std::size_t distance) {
    const auto more = static_cast<unsigned>(length - 3);
    const unsigned length_bits = length == longest_match ? 0 : extra_bits(more, 3);
    put_symbol(length == longest_match ? 285 : 257 + 4 * length_bits + (more >> length_bits));
    put_bits(more & ((1U << length_bits) - 1), length_bits);
    const auto back = static_cast<unsigned>(distance - 1);
    const unsigned distance_bits = extra_bits(back, 2);
    put_code(2 * distance_bits + (back >> distance_bits), 5);
    put_bits(back & ((1U << distance_bits) - 1), distance_bits);
  }

  std::uint32_t& last_place_like(std::size_t at) noexcept {
    std::uint32_t word = 0;
    for (std::size_t i = 0; i < shortest_match; ++i) word = word << 8 | static_cast<unsigned char>(plain_[at + i]);
    return last_places_[word * 0x9e3779b1U >> (32 - hash_bits)];
  }

  void pack_block(bool is_last) {
    constexpr unsigned fixed_codes = 1;
    put_bits(fixed_codes << 1 | (is_last ? 1U : 0U), 3);
    last_places_.assign(std::size_t{1} << hash_bits, 0);
    for (std::size_t at = 0; at < plain_.size();) {
      const std::size_t room = std::min(longest_match, plain_.size() - at);
      const std::size_t earlier =
          room < shortest_match ? at : std::exchange(last_place_like(at), static_cast<std::uint32_t>(at));
      std::size_t length = 0;
      while (earlier < at && at - earlier <= window && length < room && plain_[earlier + length] == plain_[at + length])
        ++length;
      if (length < shortest_match) {
        put_symbol(static_cast<unsigned char>(plain_[at++]));
      } else {
        put_match(length, at - earlier);
        at += length;
      }
    }
    put_symbol(end_of_block);
    checksum_ = deflate_format::gzip_checksum(plain_, checksum_);
    size_ += static_cast<std::uint32_t>(plain_.size());
    plain_.clear();
  }

  output_ref out_;
  std::string plain_;
  /// It starts as a header with no name, time or system.
  std::string packed_{'\x1f', '\x8b', 8, 0, 0, 0, 0, 0, 0, '\xff'};
  std::vector<std::uint32_t> last_places_;
  std::uint64_t waiting_ = 0;
  unsigned waiting_bits_ = 0;
  std::uint32_t checksum_ = 0;
  /// Modulo 2^32, as the format has it.
  std::uint32_t size_ = 0;
};

}  // namespace covkit::detail
