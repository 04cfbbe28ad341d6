// The value profile of one function, which raw and indexed profiles encode alike.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <covkit/format/llvm/detail/profile_format.hpp>

namespace covkit::detail::llvm_profile {

using site_counts = std::array<std::uint32_t, 3>;

/// Moves past one block, and returns a cursor over what follows its size.
inline result<cursor> take_value_block(cursor& from, const std::string& file) {
  const std::uint64_t offset = from.file_offset();
  const std::uint32_t size = from.u32();
  if (from.ok() && (size == 0 || size % 8 != 0)) {
    return malformed(concat("value data: expected a size that is a positive multiple of 8, found ", size), file,
                     offset);
  }
  const cursor block = from.sub(size - 4);
  COVKIT_TRY(from.check("value data", file));
  return block;
}

/// Replaces `values` by those of the next block.
inline result<site_counts> read_value_block(cursor& from, std::vector<value_count>& values, const std::string& file) {
  COVKIT_ASSIGN(cursor block, take_value_block(from, file));
  values.clear();
  site_counts sites{};
  std::size_t lowest_kind = 0;
  for (std::uint32_t kinds = block.u32(); kinds != 0 && block.ok(); --kinds) {
    const std::uint32_t kind = block.u32();
    const std::string_view sizes = block.bytes(block.u32());
    block.skip(padding(sizes.size(), 8));
    if (!block.ok()) break;
    if (kind < lowest_kind || kind >= sites.size()) {
      return malformed(concat("value data: expected kinds 0 to 2 in order, found ", kind), file, block.file_offset());
    }
    lowest_kind = kind + 1;
    for (const char size : sizes) {
      cursor entries = block.sub(std::uint64_t{16} * static_cast<unsigned char>(size));
      while (!entries.at_end()) {
        values.push_back({static_cast<value_kind>(kind), sites[kind], entries.u64(), entries.u64()});
      }
      ++sites[kind];
    }
  }
  COVKIT_TRY(block.check("a site of the value data", file));
  return sites;
}

inline std::size_t value_block_size(const profile_record& record) noexcept {
  std::size_t size = 8 + 16 * record.values.size();
  for (const std::size_t sites : record.value_sites) size += sites == 0 ? 0 : 8 + (sites + 7) / 8 * 8;
  return size;
}

/// The record is one of a `profile`, so no site has more values than a byte can count.
inline void append_value_block(std::string& out, const profile_record& record, std::endian order) {
  const site_counts& sites = record.value_sites;
  append_word(out, static_cast<std::uint32_t>(value_block_size(record)), order);
  append_word(out, static_cast<std::uint32_t>(3 - std::count(sites.begin(), sites.end(), 0U)), order);
  std::span<const value_count> rest = record.values;
  for (std::uint32_t kind = 0; kind < sites.size(); ++kind) {
    if (sites[kind] == 0) continue;
    append_word(out, kind, order);
    append_word(out, sites[kind], order);
    const std::span<const value_count> before = rest;
    for (std::uint32_t site = 0; site < sites[kind]; ++site) {
      out += static_cast<char>(take_site(rest, kind, site).size());
    }
    out.append(static_cast<std::size_t>(padding(sites[kind], 8)), '\0');
    for (const value_count& each : before.first(before.size() - rest.size())) {
      append_word(out, each.value, order);
      append_word(out, each.count, order);
    }
  }
}

}  // namespace covkit::detail::llvm_profile
