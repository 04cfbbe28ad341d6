// Makes a file_view of a snapshot's record, and adds to it the counts of other records that have the same keys.
//
// Text, lines and 64-bit counts stay where they are in the snapshot if this machine can use them there. The view is
// valid until the next call. One decoder serves many records and keeps its memory between them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/counters.hpp>
#include <covkit/format/snapshot/detail/archive.hpp>
#include <covkit/format/snapshot/detail/packed_column.hpp>
#include <covkit/model/detail/column.hpp>

namespace covkit::detail::snapshots {

class record_decoder {
 public:
  result<void> start(const archive& from, const record_head& head) {
    view_ = {};
    facts_of(view_) = head.facts();
    COVKIT_TRY(read_keys(from, head));
    reached_.assign((view_.branches.size() + 7) / 8, '\0');
    saturated_ = false;
    return read_counts(from, head, [this](auto kind, const packed_column& counts) {
      const std::uint64_t* values = counts.in_place<std::uint64_t>();
      const std::size_t rows = kind.of(view_).size();
      if (values == nullptr) {
        kind.of(data_).counts.resize(rows);
        counts.unpack(kind.of(data_).counts);
        values = kind.of(data_).counts.data();
      }
      kind.of(view_).counts = {values, rows};
    });
  }

  /// For a record with the keys of the one that was started. They are not read.
  result<void> add(const archive& from, const record_head& head) {
    return read_counts(from, head, [this](auto kind, const packed_column& counts) {
      std::vector<std::uint64_t>& sums = kind.of(data_).counts;
      std::span<const std::uint64_t>& shown = kind.of(view_).counts;
      if (shown.data() != sums.data()) sums.assign(shown.begin(), shown.end());
      shown = sums;
      add_counts(sums, counts);
    });
  }

  const file_view& finish() noexcept {
    for (std::size_t i = 0; i < view_.branches.size(); ++i) {
      data_.branches.keys[i].evaluated = ((static_cast<unsigned char>(reached_[i / 8]) >> (i % 8)) & 1) != 0;
    }
    return view_;
  }

  bool saturated() const noexcept { return saturated_; }

 private:
  result<void> read_keys(const archive& from, const record_head& head) {
    COVKIT_ASSIGN(cursor in, from.section(head.keys));
    text_ = in.bytes(in.u32());
    expansion_ = head.keys.size;
    bool sound = true;
    for_each_kind([&](auto kind) { sound = sound && read_table(in, kind.of(data_).keys, kind.of(view_).keys); });
    sound = sound && read_table(in, data_.checksums, view_.checksums) && archive::is_used_up(in);
    COVKIT_TRY(from.charge(expansion_));
    // Comparing names takes time by their size, so that comes after the charge.
    for_each_kind([&](auto kind) { sound = sound && is_in_order(kind.of(view_).keys); });
    if (sound && is_in_order(view_.checksums) && !view_.empty()) return {};
    return from.damaged(concat("the points of ", head.path, " break the layout"), head.keys.offset);
  }

  template <class Key>
  bool read_table(cursor& in, std::vector<Key>& keys, std::span<const Key>& shown) {
    const std::size_t rows = in.u32();
    if (rows == 0) return true;
    // The first column has at least a byte for each row.
    if (rows > in.remaining()) return false;
    expansion_ += rows * expansion_per_row;
    if constexpr (std::is_integral_v<Key>) {
      cursor ahead = in;
      const auto lines = packed_column::read(ahead, rows);
      if (const Key* const values = lines ? lines->template in_place<Key>() : nullptr) {
        in = ahead;
        shown = {values, rows};
        return true;
      }
    }
    keys.resize(rows);
    shown = keys;
    bool sound = true;
    for_each_field<Key>([&](auto index) { sound = sound && read_field<Key, decltype(index)::value>(in, keys); });
    return sound;
  }

  template <class Key, std::size_t Index>
  bool read_field(cursor& in, std::span<Key> keys) {
    using field = field_type<Key, Index>;
    if constexpr (std::is_same_v<field, std::string_view>) {
      if (!read_numbers(in, keys.size(), text_.size(), numbers_) ||
          !read_numbers(in, keys.size(), text_.size(), sizes_)) {
        return false;
      }
      for (std::size_t i = 0; i < keys.size(); ++i) {
        const auto text = slice(text_, numbers_[i], sizes_[i]);
        if (!text) return false;
        std::get<Index>(fields_of(keys[i])) = *text;
        expansion_ += text->size();
      }
    } else {
      if (!read_numbers(in, keys.size(), largest<field>, numbers_)) return false;
      for (std::size_t i = 0; i < keys.size(); ++i)
        std::get<Index>(fields_of(keys[i])) = static_cast<field>(numbers_[i]);
    }
    return true;
  }

  static bool read_numbers(cursor& in, std::size_t rows, std::uint64_t most, std::vector<std::uint64_t>& numbers) {
    const auto packed = packed_column::read(in, rows);
    if (!packed) return false;
    numbers.resize(rows);
    packed->unpack(numbers);
    if (packed->bits < 64 && (std::uint64_t{1} << packed->bits) - 1 <= most) return true;
    return std::all_of(numbers.begin(), numbers.end(), [most](std::uint64_t number) { return number <= most; });
  }

  template <class Take>
  result<void> read_counts(const archive& from, const record_head& head, const Take& take) {
    COVKIT_ASSIGN(cursor in, from.section(head.counts));
    bool sound = true;
    for_each_kind([&](auto kind) {
      if (kind.of(view_).empty()) return;
      const auto counts = packed_column::read(in, kind.of(view_).size());
      if (counts) take(kind, *counts);
      sound = sound && counts;
    });
    if (!view_.branches.empty()) {
      const auto reached = packed_column::read(in, view_.branches.size());
      sound = sound && reached && reached->bits <= 1;
      if (sound && reached->bits == 1) counters::bit_or(std::span<char>(reached_), reached->bytes);
    }
    if (sound && archive::is_used_up(in)) return {};
    return from.damaged(concat("the counts of ", head.path, " break the layout"), head.counts.offset);
  }

  /// Narrow counts are widened a block at a time, so that they stay in the nearest cache on their way to the kernel.
  void add_counts(std::span<std::uint64_t> sums, const packed_column& counts) noexcept {
    if (counts.bits == 0) return;
    if (counts.bits == 64 && std::endian::native == std::endian::little) {
      saturated_ |= counters::add(sums, counters_view(counts.bytes));
      return;
    }
    for (std::size_t first = 0; first < sums.size(); first += block_.size()) {
      const std::span<std::uint64_t> wide(block_.data(), std::min(block_.size(), sums.size() - first));
      counts.unpack(wide, first);
      saturated_ |= counters::add(sums.subspan(first, wide.size()), std::span<const std::uint64_t>(wide));
    }
  }

  file_view view_;
  columns data_;
  /// A bit for each branch, set if its decision was reached.
  std::string reached_;
  bool saturated_ = false;
  std::string_view text_;
  std::uint64_t expansion_ = 0;
  std::vector<std::uint64_t> numbers_;
  std::vector<std::uint64_t> sizes_;
  std::array<std::uint64_t, 512> block_ = {};
};

}  // namespace covkit::detail::snapshots
