// Decodes the blocks of a deflate stream (RFC 1951). inflate.hpp adds the gzip and zlib wrappers.
//
// The caller keeps the input and the options alive. After a failure the decoder is of no more use.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <covkit/codec/inflation_buffer.hpp>
#include <covkit/core/detail/cursor.hpp>
#include <covkit/core/output.hpp>

namespace covkit::detail::deflate_format {

/// Bits from the lowest up. Past the end it yields zeros, and overran() says so.
class bit_reader {
 public:
  explicit bit_reader(std::string_view bytes, std::size_t position = 0) noexcept : bytes_(bytes), next_(position) {}

  /// Makes 56 bits available: enough for a length and a distance with their extra bits.
  void refill() noexcept {
    bits_ |= (next_ + 8 <= bytes_.size() ? load_word<std::uint64_t>(bytes_.data() + next_) : last_word(bytes_, next_))
             << held_;
    next_ += (63 - held_) / 8;
    held_ |= 56;
  }

  unsigned peek(unsigned count) const noexcept { return static_cast<unsigned>(bits_) & ((1U << count) - 1); }
  void drop(unsigned count) noexcept {
    bits_ >>= count;
    held_ -= count;
  }
  unsigned take(unsigned count) noexcept {
    const unsigned value = peek(count);
    drop(count);
    return value;
  }

  /// Of the first byte from which no bit was taken.
  std::size_t position() const noexcept { return next_ - held_ / 8; }
  bool overran() const noexcept { return position() > bytes_.size(); }

 private:
  static std::uint64_t last_word(std::string_view bytes, std::size_t from) noexcept {
    char word[8] = {};
    if (from < bytes.size()) bytes.copy(word, sizeof word, from);
    return load_word<std::uint64_t>(word);
  }

  std::string_view bytes_;
  std::size_t next_;
  std::uint64_t bits_ = 0;
  unsigned held_ = 0;
};

enum class meaning : std::uint8_t { invalid, literal, range, end_of_block };

/// What a code stands for: `base`, plus a number in the `extra` bits that follow.
struct symbol {
  std::uint16_t base;
  std::uint8_t code_bits;
  std::uint8_t extra : 4;
  std::uint8_t kind : 4;

  bool is(meaning wanted) const noexcept { return kind == static_cast<std::uint8_t>(wanted); }
};

constexpr symbol make_symbol(meaning kind, unsigned base = 0, unsigned extra = 0) noexcept {
  return {static_cast<std::uint16_t>(base), 0, static_cast<std::uint8_t>(extra & 15U),
          static_cast<std::uint8_t>(static_cast<unsigned>(kind) & 15U)};
}

constexpr symbol literal_or_length(unsigned index) noexcept {
  if (index < 256) return make_symbol(meaning::literal, index);
  if (index == 256) return make_symbol(meaning::end_of_block);
  if (index < 261) return make_symbol(meaning::range, index - 254);
  if (index == 285) return make_symbol(meaning::range, 258);
  const unsigned extra = (index - 261) / 4;
  return index > 285 ? symbol{} : make_symbol(meaning::range, 3 + ((4 + (index - 261) % 4) << extra), extra);
}

constexpr symbol distance(unsigned index) noexcept {
  if (index < 2) return make_symbol(meaning::range, index + 1);
  const unsigned extra = index / 2 - 1;
  return index > 29 ? symbol{} : make_symbol(meaning::range, 1 + ((2 + index % 2) << extra), extra);
}

/// A canonical prefix code. Short codes take one look-up; the rare long ones are searched by length.
class prefix_code {
 public:
  /// False if the lengths ask for more codes than exist. Unused codes decode as invalid.
  bool assign(std::span<const std::uint8_t> lengths, symbol (*describe)(unsigned), unsigned table_bits) noexcept {
    table_bits_ = table_bits;
    counts_ = {};
    for (const std::uint8_t length : lengths) ++counts_[length];
    std::array<unsigned, longest + 2> starts{};
    int unused = 1;
    for (unsigned length = 1; length <= longest; ++length) {
      unused = 2 * unused - counts_[length];
      if (unused < 0) return false;
      starts[length + 1] = starts[length] + counts_[length];
    }
    for (unsigned i = 0; i < lengths.size(); ++i) {
      if (lengths[i] == 0) continue;
      symbol& entry = sorted_[starts[lengths[i]]++];
      entry = describe(i);
      entry.code_bits = lengths[i];
    }
    fill_table();
    return true;
  }

  symbol read(bit_reader& in) const noexcept {
    symbol found = table_[in.peek(table_bits_)];
    if (found.code_bits == 0) found = search(in.peek(longest));
    in.drop(found.code_bits);
    return found;
  }

 private:
  static constexpr unsigned longest = 15;

  // The table for codes of n bits is two copies of that for n - 1, plus the new codes.
  void fill_table() noexcept {
    table_[0] = {};
    unsigned reversed = 0;  // The next code, in the order in which its bits arrive.
    const symbol* next = sorted_.data();
    for (unsigned length = 1; length <= table_bits_; ++length) {
      const unsigned half = 1U << (length - 1);
      std::copy_n(table_.data(), half, table_.data() + half);
      for (unsigned i = 0; i < counts_[length]; ++i) {
        table_[reversed] = *next++;
        const unsigned bit = std::bit_floor(~reversed & (2 * half - 1));
        reversed = (reversed & (bit - 1)) | bit;
      }
    }
  }

  symbol search(unsigned bits) const noexcept {
    unsigned rank = 0;  // Among the codes of this length.
    unsigned shorter = 0;
    for (unsigned length = 1; length <= longest; ++length, bits >>= 1) {
      rank = 2 * rank + (bits & 1U);
      if (rank < counts_[length]) return sorted_[shorter + rank];
      rank -= counts_[length];
      shorter += counts_[length];
    }
    return {};
  }

  std::array<symbol, 1024> table_;
  std::array<symbol, 288> sorted_;
  std::array<std::uint16_t, longest + 1> counts_;
  unsigned table_bits_ = 0;
};

class decoder {
 public:
  decoder(std::string_view input, const read_options& options, std::uint64_t declared_size)
      : input_(input), options_(&options), in_(input), out_(options, input.size(), declared_size) {}

  /// Decodes the stream at the cursor, which is over the whole input, and moves past it. The result
  /// is this stream's part of the output, valid until the next call.
  result<std::string_view> read_stream(cursor& from) {
    in_ = bit_reader(input_, from.position());
    stream_start_ = produced_;
    for (bool last = false; !last;) {
      in_.refill();
      last = in_.take(1) != 0;
      COVKIT_TRY(read_block(in_.take(2)));
    }
    from.seek(in_.position());
    return std::string_view(out_.data() + stream_start_, produced_ - stream_start_);
  }

  /// The same, but the output goes to `to` in blocks and is not kept.
  result<void> pass_stream(cursor& from, output_ref to) {
    to_ = to;
    passed_ = produced_;
    COVKIT_TRY(read_stream(from));
    return pass_on();
  }

  /// The output of all streams.
  result<std::string> finish() { return out_.finish(produced_, in_.position()); }

 private:
  static constexpr std::size_t copy_unit = 16;
  static constexpr std::size_t longest_step = 258 + 2 * copy_unit;

  result<void> make_room(std::size_t more, std::uint64_t consumed) {
    constexpr std::size_t block = std::size_t{256} << 10;
    if (to_ && produced_ >= block) COVKIT_TRY(pass_on());
    return out_.make_room(produced_, more, consumed);
  }

  /// Keeps only what a later back reference can reach.
  result<void> pass_on() {
    constexpr std::size_t window = std::size_t{32} << 10;
    COVKIT_TRY(out_.check(produced_, in_.position()));
    COVKIT_TRY(to_->write({out_.data() + passed_, produced_ - passed_}));
    const std::size_t spent = produced_ - std::min(produced_, window);
    out_.forget(spent, produced_);
    stream_start_ -= std::min(stream_start_, spent);
    passed_ = produced_ -= spent;
    return {};
  }

  error damaged(std::string_view what) const {
    if (in_.overran()) {
      return {error_code::truncated,
              "truncated: the compressed data stops inside a block",
              {options_->name, 0, input_.size()}};
    }
    return {error_code::malformed, concat("damaged compressed data: ", what), {options_->name, 0, in_.position()}};
  }

  result<void> read_block(unsigned type) {
    if (type == 0) return read_stored();
    if (type == 3) return damaged("expected a block type from 0 to 2, found 3");
    if (type == 2) COVKIT_TRY(read_codes());
    if (type == 1 && !fixed_codes_) use_fixed_codes();
    fixed_codes_ = type == 1;
    for (meaning stop = meaning::literal; stop != meaning::end_of_block;) {
      COVKIT_TRY(make_room(longest_step, in_.position()));
      stop = read_symbols();
      if (stop == meaning::invalid || in_.overran()) return damaged("a code is unassigned or points before the start");
    }
    return {};
  }

  result<void> read_stored() {
    cursor from(input_);
    from.seek(in_.position());
    const std::uint16_t size = from.u16();
    const std::uint16_t complement = from.u16();
    if (from.ok() && (size ^ complement) != 0xffff) return damaged("a stored block's two sizes disagree");
    const std::string_view bytes = from.bytes(size);
    COVKIT_TRY(from.check("a stored block", options_->name));
    COVKIT_TRY(make_room(size, from.position()));
    produced_ += bytes.copy(out_.data() + produced_, size);
    in_ = bit_reader(input_, from.position());
    return {};
  }

  void use_fixed_codes() noexcept {
    std::array<std::uint8_t, 288 + 32> lengths{};
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < 288 ? 8 : 5;
    }
    assign_codes(lengths, 288);
  }

  bool assign_codes(std::span<const std::uint8_t> lengths, std::size_t literals) noexcept {
    return literals_.assign(lengths.first(literals), literal_or_length, 10) &&
           distances_.assign(lengths.subspan(literals), distance, 8);
  }

  result<void> read_codes() {
    constexpr std::uint8_t order[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    const unsigned literals = 257 + in_.take(5);
    const unsigned total = literals + 1 + in_.take(5);
    std::array<std::uint8_t, std::size(order)> length_lengths{};
    for (const std::uint8_t index : std::span(order).first(4 + in_.take(4))) {
      in_.refill();
      length_lengths[index] = static_cast<std::uint8_t>(in_.take(3));
    }
    std::array<std::uint8_t, 288 + 32> all{};
    const auto lengths = std::span(all).first(total);
    prefix_code code;
    if (!code.assign(length_lengths, literal_or_length, 7) || !read_lengths(code, lengths) ||
        !assign_codes(lengths, literals)) {
      return damaged("a block's code lengths form no prefix code");
    }
    return {};
  }

  bool read_lengths(const prefix_code& code, std::span<std::uint8_t> lengths) noexcept {
    for (std::size_t i = 0; i < lengths.size();) {
      in_.refill();
      const symbol next = code.read(in_);
      if (next.is(meaning::invalid) || (next.base == 16 && i == 0)) return false;
      const auto length = static_cast<std::uint8_t>(next.base < 16 ? next.base : next.base == 16 ? lengths[i - 1] : 0);
      const std::size_t times = next.base < 16 ? 1 : next.base < 18 ? 3 + in_.take(next.base - 14U) : 11 + in_.take(7);
      if (times > lengths.size() - i) return false;
      std::fill_n(lengths.data() + i, times, length);
      i += times;
    }
    return true;
  }

  // Goes on while there is room. The state is in locals, since a store of a char may alias any member.
  meaning read_symbols() noexcept {
    bit_reader in = in_;
    const char* const start = out_.data() + stream_start_;
    const char* const last = out_.data() + out_.room() - longest_step;
    char* to = out_.data() + produced_;
    meaning stop = meaning::literal;
    while (to <= last) {
      in.refill();
      const symbol next = literals_.read(in);
      if (next.is(meaning::literal)) {
        *to++ = static_cast<char>(next.base);
        continue;
      }
      if (!next.is(meaning::range)) {
        stop = static_cast<meaning>(next.kind);
        break;
      }
      const std::size_t length = next.base + in.take(next.extra);
      const symbol back = distances_.read(in);
      const std::size_t gap = back.base + in.take(back.extra);
      if (gap == 0 || gap > static_cast<std::size_t>(to - start)) {
        stop = meaning::invalid;
        break;
      }
      repeat(to, gap, length);
      to += length;
    }
    in_ = in;
    produced_ = static_cast<std::size_t>(to - out_.data());
    return stop;
  }

  // May write up to two copy units too many.
  static void repeat(char* to, std::size_t gap, std::size_t length) noexcept {
    const char* const from = to - gap;
    if (gap >= copy_unit) {
      std::memcpy(to, from, copy_unit);
      std::memcpy(to + copy_unit, from + copy_unit, copy_unit);
      for (std::size_t i = 2 * copy_unit; i < length; i += copy_unit) std::memcpy(to + i, from + i, copy_unit);
    } else if (gap == 1) {
      std::memset(to, *from, length);
    } else {
      for (std::size_t i = 0; i < length; ++i) to[i] = from[i];
    }
  }

  std::string_view input_;
  const read_options* options_;
  bit_reader in_;
  inflation_buffer out_;
  std::size_t produced_ = 0;
  std::size_t stream_start_ = 0;
  std::optional<output_ref> to_;
  std::size_t passed_ = 0;
  prefix_code literals_;
  prefix_code distances_;
  bool fixed_codes_ = false;
};

}  // namespace covkit::detail::deflate_format
