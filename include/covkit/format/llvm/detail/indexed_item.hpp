// One item of an indexed profile's hash table: a name, and a record for each of its function hashes.
#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include <covkit/format/llvm/detail/value_block.hpp>

namespace covkit::detail::llvm_profile {

struct indexed_item {
  std::uint64_t name_hash = 0;
  std::string_view name;
  cursor data;
};

inline result<indexed_item> take_item(cursor& from, const std::string& file) {
  const std::uint64_t name_hash = from.u64();
  const std::uint64_t name_size = from.u64();
  const std::uint64_t data_size = from.u64();
  const indexed_item item{name_hash, from.bytes(name_size), from.sub(data_size)};
  COVKIT_TRY(from.check("an item of the hash table", file));
  if (name_size == 0 || data_size == 0) {
    return malformed("expected a function's name and records, found an empty item", file, item.data.file_offset());
  }
  return item;
}

/// Its records are valid until it decodes another item.
class item_decoder {
 public:
  result<std::span<const profile_record>> decode(indexed_item item, std::uint32_t version, const std::string& file) {
    records_.clear();
    while (!item.data.at_end()) {
      if (records_.size() == unpacked_.size()) unpacked_.emplace_back();
      unpacked& space = unpacked_[records_.size()];
      profile_record& record = records_.emplace_back();
      record.name = item.name;
      record.name_hash = item.name_hash;
      COVKIT_TRY(read_record(item.data, version, record, space, file));
    }
    return std::span<const profile_record>(records_);
  }

 private:
  /// What cannot be a view of the file.
  struct unpacked {
    std::vector<std::uint64_t> counters;
    std::string bitmap;
    std::vector<value_count> values;
  };

  static std::string_view take_packed(cursor& from) noexcept {
    const std::string_view bytes = from.bytes(from.u64());
    from.skip(padding(bytes.size(), 8));
    return bytes;
  }

  static result<void> read_record(cursor& from, std::uint32_t version, profile_record& to, unpacked& space,
                                  const std::string& file) {
    to.hash = from.u64();
    to.counters = counters_view(from.array(version == 1 ? from.remaining() / 8 : from.u64(), 8));
    if constexpr (std::endian::native != std::endian::little) {
      space.counters.resize(to.counters.size());
      for (std::size_t i = 0; i < space.counters.size(); ++i) space.counters[i] = byte_swap(to.counters[i]);
      to.counters = space.counters;
    }
    if (version >= 14) {
      to.bitmap = take_packed(from);
      to.uniformity = take_packed(from);
    } else if (version >= 11) {  // Each byte takes a word.
      const std::string_view words = from.array(from.u64(), 8);
      space.bitmap.clear();
      for (std::size_t at = 0; at < words.size(); at += 8) space.bitmap += words[at];
      to.bitmap = space.bitmap;
    }
    COVKIT_TRY(from.check("a function's record", file));
    if (to.counters.empty()) {
      return malformed(concat("function ", excerpt(to.name), " has no counters"), file, from.file_offset());
    }
    if (version < 3) return {};
    COVKIT_ASSIGN(to.value_sites, read_value_block(from, space.values, file));
    to.values = space.values;
    return {};
  }

  std::vector<profile_record> records_;
  std::deque<unpacked> unpacked_;
};

}  // namespace covkit::detail::llvm_profile
