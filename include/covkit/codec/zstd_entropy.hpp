// The two entropy codes of Zstandard (RFC 8878, section 4): FSE and Huffman.
//
// Functions return false for damaged input and may then leave a table half built. No input makes
// them read or write out of bounds.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include <covkit/core/detail/bytes.hpp>

namespace covkit::detail::zstd {

/// The position of the highest set bit of a value that is not zero.
constexpr unsigned top_bit(std::uint32_t value) noexcept {
  return 31U - static_cast<unsigned>(std::countl_zero(value));
}

/// Up to eight bytes as a little-endian number.
inline std::uint64_t short_word(std::string_view bytes) noexcept {
  char word[8] = {};
  bytes.copy(word, sizeof word);
  return load_word<std::uint64_t>(word);
}

/// Reads a stream from its last bit to its first. Bits before the first read as zero.
class backward_bits {
 public:
  /// The highest set bit of the last byte marks the start. A stream without one is overrun at once.
  explicit backward_bits(std::string_view bytes) noexcept : start_(bytes.data()) {
    if (bytes.empty() || bytes.back() == 0) return;
    left_ = static_cast<std::int64_t>(8 * (bytes.size() - 1) + top_bit(static_cast<unsigned char>(bytes.back())));
  }

  /// Makes the next 57 bits ready.
  void refill() noexcept {
    if (left_ >= 57) {
      window_ = load_word<std::uint64_t>(start_ + (left_ - 57) / 8) << (-left_ & 7);
    } else {
      window_ = left_ <= 0 ? 0 : short_word({start_, static_cast<std::size_t>(left_ + 7) / 8}) << (64 - left_);
    }
  }

  std::size_t peek(unsigned count) const noexcept { return static_cast<std::size_t>((window_ >> 1) >> (63 - count)); }
  void skip(unsigned count) noexcept {
    window_ <<= count;
    left_ -= count;
  }
  std::size_t read(unsigned count) noexcept {
    const std::size_t value = peek(count);
    skip(count);
    return value;
  }

  bool overrun() const noexcept { return left_ < 0; }
  bool used_up() const noexcept { return left_ == 0; }

 private:
  const char* start_;
  std::int64_t left_ = -1;
  std::uint64_t window_ = 0;
};

class fse_table {
 public:
  struct cell {
    std::uint16_t next_base;
    std::uint8_t next_bits;
    std::uint8_t symbol;
  };

  bool empty() const noexcept { return empty_; }
  cell first(backward_bits& bits) const noexcept { return cells_[bits.read(log_)]; }
  cell after(cell state, backward_bits& bits) const noexcept {
    return cells_[state.next_base + bits.read(state.next_bits)];
  }

  void assign_single(std::uint8_t symbol) noexcept {
    cells_[0] = {0, 0, symbol};
    log_ = 0;
    empty_ = false;
  }

  /// The shares add up to 2^log. A share of -1 means "less than one", and takes one cell.
  void assign(std::span<const std::int16_t> shares, unsigned log) noexcept {
    spread(shares, std::size_t{1} << log);
    std::array<std::uint32_t, most_symbols> next{};
    for (std::size_t i = 0; i < shares.size(); ++i) next[i] = shares[i] < 0 ? 1 : static_cast<std::uint32_t>(shares[i]);
    for (cell& each : std::span(cells_).first(std::size_t{1} << log)) {
      const std::uint32_t state = next[each.symbol]++;
      each.next_bits = static_cast<std::uint8_t>(log - top_bit(state));
      each.next_base = static_cast<std::uint16_t>((state << each.next_bits) - (1U << log));
    }
    log_ = log;
    empty_ = false;
  }

  /// Takes a table's description off the front of `bytes`.
  bool read(std::string_view& bytes, unsigned largest_log, std::size_t symbols) noexcept {
    std::size_t at = 0;
    const auto peek = [&](unsigned count) {
      const std::uint64_t word = short_word(bytes.substr(std::min(at / 8, bytes.size())));
      return static_cast<std::uint32_t>(word >> (at % 8)) & ((1U << count) - 1);
    };
    const unsigned log = peek(4) + 5;
    at += 4;
    if (log > largest_log) return false;

    std::array<std::int16_t, most_symbols> shares{};
    std::size_t count = 0;
    for (std::uint32_t left = 1U << log; left != 0;) {
      if (count >= symbols) return false;
      // Values run from 0 to left + 1. The codes that this leaves spare make the smallest a bit shorter.
      const unsigned width = top_bit(left + 1);
      const std::uint32_t spare = (2U << width) - (left + 2);
      std::uint32_t value = peek(width);
      if (value >= spare) {
        if (peek(width + 1) != value) value += (1U << width) - spare;
        ++at;
      }
      at += width;
      shares[count++] = static_cast<std::int16_t>(static_cast<int>(value) - 1);
      left -= value == 0 ? 1 : value - 1;
      for (std::uint32_t zeros = 3; value == 1 && zeros == 3 && count < symbols; at += 2) {
        zeros = peek(2);
        count += zeros;
      }
    }
    if (at > 8 * bytes.size()) return false;
    bytes.remove_prefix((at + 7) / 8);
    assign(std::span(shares).first(count), log);
    return true;
  }

 private:
  static constexpr std::size_t most_symbols = 53;

  void spread(std::span<const std::int16_t> shares, std::size_t size) noexcept {
    std::size_t rare_from = size;
    for (std::size_t symbol = 0; symbol < shares.size(); ++symbol) {
      if (shares[symbol] < 0) cells_[--rare_from].symbol = static_cast<std::uint8_t>(symbol);
    }
    const std::size_t step = size / 2 + size / 8 + 3;
    std::size_t at = 0;
    for (std::size_t symbol = 0; symbol < shares.size(); ++symbol) {
      for (int placed = 0; placed < shares[symbol]; ++placed) {
        cells_[at].symbol = static_cast<std::uint8_t>(symbol);
        do {
          at = (at + step) & (size - 1);
        } while (at >= rare_from);
      }
    }
  }

  std::array<cell, 512> cells_{};
  unsigned log_ = 0;
  bool empty_ = true;
};

class huffman_table {
 public:
  bool empty() const noexcept { return longest_ == 0; }

  /// Takes a tree's description off the front of `bytes`.
  bool read(std::string_view& bytes) noexcept {
    if (bytes.empty()) return false;
    const std::size_t header = static_cast<unsigned char>(bytes[0]);
    const bool coded = header < 128;
    const auto stored = slice(bytes, 1, coded ? header : (header - 126) / 2);
    if (!stored) return false;
    bytes.remove_prefix(1 + stored->size());
    weight_list weights{};
    const std::size_t count =
        coded ? read_coded_weights(*stored, weights) : read_plain_weights(*stored, header - 127, weights);
    return assign(weights, count);
  }

  /// The stream must hold exactly as many symbols as `out` takes.
  bool decode(std::string_view stream, std::span<char> out) const noexcept {
    backward_bits bits(stream);
    const unsigned longest = longest_;  // A store through char* could change the member, for all the compiler knows.
    constexpr std::size_t per_refill = 57 / longest_code;
    for (std::size_t at = 0; at < out.size();) {
      bits.refill();
      for (const std::size_t end = std::min(at + per_refill, out.size()); at < end; ++at) {
        const cell found = cells_[bits.peek(longest)];
        out[at] = found.symbol;
        bits.skip(found.length);
      }
    }
    return bits.used_up();
  }

 private:
  static constexpr unsigned longest_code = 11;
  using weight_list = std::array<std::uint8_t, 256>;
  struct cell {
    char symbol;
    std::uint8_t length;
  };

  static std::size_t read_plain_weights(std::string_view bytes, std::size_t count, weight_list& weights) noexcept {
    for (std::size_t i = 0; i < count; ++i) {
      const auto pair = static_cast<std::uint8_t>(bytes[i / 2]);
      weights[i] = static_cast<std::uint8_t>(i % 2 == 0 ? pair >> 4 : pair & 15);
    }
    return count;
  }

  /// Two states take turns until the bits run out. Returns 0 for damaged input.
  static std::size_t read_coded_weights(std::string_view bytes, weight_list& weights) noexcept {
    fse_table table;
    if (!table.read(bytes, 6, longest_code + 1)) return 0;
    backward_bits bits(bytes);
    bits.refill();
    std::array<fse_table::cell, 2> states{table.first(bits), table.first(bits)};
    if (bits.overrun()) return 0;
    for (std::size_t count = 0; count + 2 < weights.size(); ++count) {
      fse_table::cell& state = states[count % 2];
      weights[count] = state.symbol;
      bits.refill();
      state = table.after(state, bits);
      if (bits.overrun()) {
        weights[count + 1] = states[(count + 1) % 2].symbol;
        return count + 2;
      }
    }
    return 0;
  }

  bool assign(weight_list& weights, std::size_t count) noexcept {
    std::uint32_t taken = 0;
    for (const std::uint8_t weight : weights) taken += (1U << weight) / 2;
    if (taken == 0 || top_bit(taken) >= longest_code) return false;
    // The last symbol's weight is not stored: it is the one that completes the tree.
    const std::uint32_t missing = (2U << top_bit(taken)) - taken;
    if (!std::has_single_bit(missing)) return false;
    weights[count] = static_cast<std::uint8_t>(top_bit(missing) + 1);
    longest_ = top_bit(taken) + 1;

    cell* at = cells_.data();
    for (unsigned weight = 1; weight <= longest_; ++weight) {
      for (std::size_t symbol = 0; symbol <= count; ++symbol) {
        if (weights[symbol] != weight) continue;
        const cell code{static_cast<char>(symbol), static_cast<std::uint8_t>(longest_ + 1 - weight)};
        at = std::fill_n(at, std::size_t{1} << (weight - 1), code);
      }
    }
    return true;
  }

  std::array<cell, std::size_t{1} << longest_code> cells_{};
  unsigned longest_ = 0;
};

}  // namespace covkit::detail::zstd
