// The name table of LLVM's profiles and binaries: a run of chunks, one per object file, each holding
// names joined by 0x01 and usually compressed. Everything else refers to a name by md5_prefix().
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/codec/inflate.hpp>
#include <covkit/core/detail/cursor.hpp>
#include <covkit/format/llvm/detail/text_budget.hpp>

namespace covkit::detail::llvm_profile {

struct name_chunk {
  std::string_view bytes;
  bool compressed = false;
  std::uint64_t plain_size = 0;
  /// Of `bytes` in their file.
  std::uint64_t offset = 0;
};

inline result<std::vector<name_chunk>> split_name_table(cursor from, text_budget& budget, const std::string& file) {
  std::vector<name_chunk> chunks;
  while (!from.at_end()) {
    if (from.rest().front() == '\0') {  // Linkers pad between chunks.
      from.skip(1);
      continue;
    }
    const std::uint64_t plain_size = from.uleb();
    const std::uint64_t compressed_size = from.uleb();
    const std::uint64_t offset = from.file_offset();
    chunks.push_back(
        {from.bytes(compressed_size != 0 ? compressed_size : plain_size), compressed_size != 0, plain_size, offset});
  }
  COVKIT_TRY(from.check("a chunk of the name table", file));
  for (const name_chunk& chunk : chunks) COVKIT_TRY(budget.spend(chunk.plain_size));
  return chunks;
}

inline constexpr char name_separator = '\x01';

/// The chunk's names, still joined.
inline result<std::string> expand(const name_chunk& chunk, text_budget& budget, const read_options& options) {
  if (!chunk.compressed) return std::string(chunk.bytes);
  result<std::string> names = inflate_zlib(chunk.bytes, chunk.plain_size, options);
  if (names) {
    constexpr std::uint64_t upkeep = 64;  // What it takes to hash and keep a name, however short.
    std::uint64_t count = 0;
    // Mangled names are long, so searching beats looking at each byte.
    for (std::size_t at = 0; (at = names->find(name_separator, at)) != std::string::npos; ++at) ++count;
    COVKIT_TRY(budget.spend(upkeep * count));
    return names;
  }
  error failure = names.error();
  failure.message.insert(0, "name table: ");
  failure.where.offset = chunk.offset + failure.where.offset.value_or(0);
  return failure;
}

/// A name is valid during its call only.
inline result<void> for_each_name(cursor table, text_budget& budget, const read_options& options,
                                  const std::function<void(std::string_view)>& visit) {
  COVKIT_ASSIGN(const std::vector<name_chunk> chunks, split_name_table(table, budget, options.name));
  for (const name_chunk& chunk : chunks) {
    COVKIT_ASSIGN(const std::string names, expand(chunk, budget, options));
    for (std::string_view rest = names; !rest.empty();) {
      if (const std::string_view name = take_until(rest, name_separator); !name.empty()) visit(name);
    }
  }
  return {};
}

/// One uncompressed chunk, or nothing if there are no names.
template <class Names>
std::string encode_name_table(const Names& names) {
  std::string joined;
  for (const auto& name : names) (joined += name) += name_separator;
  if (joined.empty()) return joined;
  joined.pop_back();
  std::string sizes;
  std::uint64_t size = joined.size();
  for (; size >= 0x80; size >>= 7) sizes += static_cast<char>(size | 0x80U);
  sizes += static_cast<char>(size);
  return sizes + '\0' + joined;
}

}  // namespace covkit::detail::llvm_profile
