// Decodes the compressed blocks of one Zstandard frame (RFC 8878, section 3.1.1.3).
//
// A block may reuse the tables and offsets of earlier ones, so one decoder serves one frame. After
// an error it is of no further use.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include <covkit/codec/zstd_entropy.hpp>
#include <covkit/core/detail/cursor.hpp>

namespace covkit::detail::zstd {

inline constexpr std::size_t largest_block = std::size_t{1} << 17;
/// Copies go in pieces of this size, so buffers have as much room to spare after their end.
inline constexpr std::size_t copy_step = 16;

/// What has been decoded so far is [start, at); the block may fill [at, end).
struct window {
  const char* start;
  char* at;
  char* end;

  std::size_t room() const noexcept { return static_cast<std::size_t>(end - at); }
};

/// A length is its code's base plus so many more bits. Each base follows the range before it.
struct length_code {
  std::uint32_t base;
  std::uint32_t extra_bits;
};

template <std::size_t Count>
constexpr std::array<length_code, Count> length_codes(std::uint32_t base, std::span<const std::uint8_t> last_bits) {
  std::array<length_code, Count> codes{};
  const std::size_t plain = Count - last_bits.size();
  for (std::size_t i = 0; i < Count; ++i) {
    codes[i] = {base, i < plain ? 0U : last_bits[i - plain]};
    base += 1U << codes[i].extra_bits;
  }
  return codes;
}

inline constexpr std::uint8_t literal_bits[] = {1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
inline constexpr std::uint8_t match_bits[] = {1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
inline constexpr auto literal_codes = length_codes<36>(0, literal_bits);
inline constexpr auto match_codes = length_codes<53>(3, match_bits);

inline constexpr std::int16_t literal_shares[] = {4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1,  1,  2,  2,
                                                  2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1};
inline constexpr std::int16_t offset_shares[] = {1, 1, 1, 1, 1, 1, 2, 2, 2, 1,  1,  1,  1,  1, 1,
                                                 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1};
inline constexpr std::int16_t match_shares[] = {1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1,  1,  1,  1,  1,  1,  1, 1,
                                                1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,  1,  1,  1,  1,  1,  1, 1,
                                                1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1};

/// One of the three kinds of symbol in a sequence.
struct alphabet {
  std::size_t symbols;
  unsigned largest_log;
  std::span<const std::int16_t> default_shares;
  unsigned default_log;
};

class block_decoder {
 public:
  /// Appends the block's content. Returns what is wrong with the block, or nothing.
  std::string_view decode(std::string_view block, window& out) {
    cursor in(block);
    if (!read_literals(in)) return "its literals are damaged";
    const std::size_t count = read_sequence_count(in);
    if (!in.ok() || (count == 0 && !in.at_end())) return "its count of sequences is damaged";
    if (count != 0) {
      std::string_view rest = in.rest();
      if (!read_tables(rest)) return "its code tables are damaged";
      if (const std::string_view problem = run_sequences(rest, count, out); !problem.empty()) return problem;
    }
    if (literals_.size() > out.room()) return too_long;
    out.at += literals_.copy(out.at, literals_.size());
    return {};
  }

  static constexpr std::string_view too_long = "it expands to more than its stated size";

 private:
  bool read_literals(cursor& in) {
    const auto first = static_cast<unsigned>(short_word(in.rest()) & 15);
    const unsigned type = first & 3;
    const unsigned format = first >> 2;
    if (type >= 2) return read_coded_literals(in, format, type == 2);

    const bool brief = format % 2 == 0;
    const auto size = static_cast<std::size_t>(short_word(in.bytes(brief ? 1 : 2 + format / 2)) >> (brief ? 3 : 4));
    const std::string_view stored = in.bytes(type == 0 ? size : 1);
    if (!in.ok() || size > largest_block) return false;
    const std::span<char> to = make_literals(size);
    if (type == 0) {
      stored.copy(to.data(), size);
    } else {
      std::memset(to.data(), stored[0], size);
    }
    return true;
  }

  bool read_coded_literals(cursor& in, unsigned format, bool new_tree) {
    const unsigned width = format < 2 ? 10 : 4 * format + 6;
    const std::uint64_t sizes = short_word(in.bytes((4 + 2 * width) / 8)) >> 4;
    const auto size = static_cast<std::size_t>(sizes & ((1U << width) - 1));
    std::string_view stored = in.bytes(sizes >> width);
    if (!in.ok() || size > largest_block || (new_tree ? !tree_.read(stored) : tree_.empty())) return false;
    const std::span<char> to = make_literals(size);
    if (format == 0) return tree_.decode(stored, to);

    cursor streams(stored);
    cursor lengths = streams.sub(6);
    const std::size_t quarter = (size + 3) / 4;
    if (3 * quarter > size) return false;
    for (std::size_t i = 0; i < 3; ++i) {
      if (!tree_.decode(streams.bytes(lengths.u16()), to.subspan(i * quarter, quarter))) return false;
    }
    return tree_.decode(streams.rest(), to.subspan(3 * quarter));
  }

  std::span<char> make_literals(std::size_t size) {
    if (literal_store_.size() < size + copy_step) literal_store_.resize(size + copy_step);
    literals_ = {literal_store_.data(), size};
    return {literal_store_.data(), size};
  }

  static std::size_t read_sequence_count(cursor& in) noexcept {
    const std::size_t first = in.u8();
    if (first < 128) return first;
    return first < 255 ? ((first - 128) << 8) + in.u8() : std::size_t{0x7f00} + in.u16();
  }

  bool read_tables(std::string_view& bytes) noexcept {
    if (bytes.empty()) return false;
    const unsigned modes = static_cast<unsigned char>(bytes[0]);
    bytes.remove_prefix(1);
    return modes % 4 == 0 &&
           read_table(bytes, modes >> 6, {literal_codes.size(), 9, literal_shares, 6}, literal_table_) &&
           read_table(bytes, (modes >> 4) & 3, {32, 8, offset_shares, 5}, offset_table_) &&
           read_table(bytes, (modes >> 2) & 3, {match_codes.size(), 9, match_shares, 6}, match_table_);
  }

  static bool read_table(std::string_view& bytes, unsigned mode, const alphabet& kind, fse_table& table) noexcept {
    enum : unsigned { predefined, single, described };
    switch (mode) {
      case predefined: table.assign(kind.default_shares, kind.default_log); return true;
      case single:
        if (bytes.empty() || static_cast<std::uint8_t>(bytes[0]) >= kind.symbols) return false;
        table.assign_single(static_cast<std::uint8_t>(bytes[0]));
        bytes.remove_prefix(1);
        return true;
      case described: return table.read(bytes, kind.largest_log, kind.symbols);
      default: return !table.empty();
    }
  }

  // Works on local copies, which stores through char* cannot change, so that they stay in registers.
  std::string_view run_sequences(std::string_view stream, std::size_t count, window& shared_out) noexcept {
    window out = shared_out;
    std::string_view literals = literals_;
    offset_history recent = recent_;
    backward_bits bits(stream);
    bits.refill();
    fse_table::cell literal = literal_table_.first(bits);
    fse_table::cell offset = offset_table_.first(bits);
    fse_table::cell match = match_table_.first(bits);
    while (count-- != 0) {
      bits.refill();
      const std::size_t offset_value = (std::size_t{1} << offset.symbol) + bits.read(offset.symbol);
      const std::size_t match_size = match_codes[match.symbol].base + bits.read(match_codes[match.symbol].extra_bits);
      bits.refill();
      const length_code code = literal_codes[literal.symbol];
      const std::size_t literal_size = code.base + bits.read(code.extra_bits);
      if (count != 0) {
        literal = literal_table_.after(literal, bits);
        match = match_table_.after(match, bits);
        offset = offset_table_.after(offset, bits);
      }

      if (literal_size > literals.size()) return "a sequence takes more literals than there are";
      if (literal_size + match_size > out.room()) return too_long;
      copy_in_steps(out.at, {literals.data(), literal_size});
      literals.remove_prefix(literal_size);
      out.at += literal_size;

      const std::size_t distance = recent.use(offset_value, literal_size == 0);
      if (distance == 0 || distance > static_cast<std::size_t>(out.at - out.start)) {
        return "a match starts outside the data";
      }
      copy_match(out.at, distance, match_size);
      out.at += match_size;
    }
    shared_out = out;
    literals_ = literals;
    recent_ = recent;
    return bits.used_up() ? "" : "its sequences do not end with their bits";
  }

  static void copy_in_steps(char* to, std::string_view from) noexcept {
    std::size_t done = 0;
    do {
      std::memcpy(to + done, from.data() + done, copy_step);
      done += copy_step;
    } while (done < from.size());
  }

  static void copy_match(char* to, std::size_t distance, std::size_t size) noexcept {
    const char* const from = to - distance;
    if (distance >= copy_step) return copy_in_steps(to, {from, size});
    for (std::size_t i = 0; i < size; ++i) to[i] = from[i];
  }

  struct offset_history {
    std::size_t first = 1;
    std::size_t second = 4;
    std::size_t third = 8;

    /// Values 1 to 3 pick a recent offset; straight after another match they are shifted by one.
    std::size_t use(std::size_t value, bool no_literals) noexcept {
      const std::size_t pick = value > 3 ? 4 : value - (no_literals ? 0 : 1);
      if (pick == 0) return first;
      const std::size_t distance = pick == 4 ? value - 3 : pick == 1 ? second : pick == 2 ? third : first - 1;
      if (pick != 1) third = second;
      second = first;
      first = distance;
      return distance;
    }
  };

  huffman_table tree_;
  fse_table literal_table_;
  fse_table offset_table_;
  fse_table match_table_;
  offset_history recent_;
  std::string literal_store_;
  std::string_view literals_;  // Those not yet copied out.
};

}  // namespace covkit::detail::zstd
