// Decompresses one Zstandard frame (RFC 8878) that needs no dictionary.
//
// The output is held to the inflation limits of covkit::limits while it grows. The optional content
// checksum is skipped, because an offload bundle has a hash of its own. Offsets in errors count from
// the start of the compressed bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <covkit/codec/inflation_buffer.hpp>
#include <covkit/codec/zstd_block.hpp>

namespace covkit::detail {
namespace zstd {

inline error damaged(std::string_view problem, const read_options& options, std::uint64_t offset) {
  return {error_code::malformed, concat("damaged zstd data: ", problem), {options.name, 0, offset}};
}

inline error wrong_size(std::uint64_t wanted, std::uint64_t found, const read_options& options, std::uint64_t offset) {
  return damaged(concat("expected ", counted(wanted, "byte"), ", found ", found), options, offset);
}

/// Returns whether a checksum follows the last block.
inline result<bool> read_frame_header(cursor& from, std::uint64_t plain_size, const read_options& options) {
  enum : unsigned { has_checksum = 4, reserved = 8, single_segment = 32 };
  const std::uint32_t magic = from.u32();
  if (from.ok() && magic != 0xfd2fb528) return damaged("expected a frame, found 0x" + hex(magic, 8), options, 0);
  const unsigned flags = from.u8();
  // All the output stays in memory, so the window size does not matter.
  if ((flags & single_segment) == 0) from.skip(1);
  const std::uint64_t dictionary = short_word(from.bytes((1U << (flags & 3)) / 2));
  const unsigned size_bytes = flags >> 6 != 0 ? 1U << (flags >> 6) : (flags & single_segment) / single_segment;
  const std::uint64_t size = short_word(from.bytes(size_bytes)) + (size_bytes == 2 ? 256 : 0);
  COVKIT_TRY(from.check("the zstd frame header", options.name));
  if ((flags & reserved) != 0) return damaged("a reserved bit of the frame header is set", options, 4);
  if (dictionary != 0) {
    return error{error_code::unsupported, concat("the zstd frame needs dictionary ", dictionary), {options.name, 0, 4}};
  }
  if (size_bytes != 0 && size != plain_size) return wrong_size(plain_size, size, options, 4);
  return (flags & has_checksum) != 0;
}

enum class block_type : std::uint8_t { stored, repeated, compressed, reserved };

/// Returns what is wrong with the block, or nothing.
inline std::string_view append_block(block_type type, std::size_t size, std::string_view content,
                                     block_decoder& decoder, window& out) {
  if (type == block_type::reserved) return "its type is reserved";
  if (size > largest_block) return "it is larger than 128 KiB";
  if (type == block_type::compressed) return decoder.decode(content, out);
  if (size > out.room()) return block_decoder::too_long;
  if (type == block_type::stored) {
    content.copy(out.at, size);
  } else {
    std::memset(out.at, content[0], size);
  }
  out.at += size;
  return {};
}

}  // namespace zstd

/// One frame that must expand to exactly `plain_size` bytes. `consumed` learns where it ends.
inline result<std::string> decompress_zstd(std::string_view bytes, std::uint64_t plain_size,
                                           const read_options& options = {}, std::size_t* consumed = nullptr) {
  if (plain_size > options.limits.inflated_bytes) {
    return past_limit(concat("a declared size of ", counted(plain_size, "byte")), "inflated_bytes",
                      options.limits.inflated_bytes, {options.name});
  }
  cursor from(bytes);
  COVKIT_ASSIGN(const bool has_checksum, zstd::read_frame_header(from, plain_size, options));
  inflation_buffer plain(options, bytes.size(), plain_size);
  zstd::block_decoder decoder;
  std::size_t produced = 0;
  for (bool last = false; !last;) {
    const std::size_t start = from.position();
    const auto header = static_cast<std::size_t>(zstd::short_word(from.bytes(3)));
    const auto type = static_cast<zstd::block_type>((header >> 1) & 3);
    const std::string_view content = from.bytes(type == zstd::block_type::repeated ? 1 : header >> 3);
    COVKIT_TRY(from.check("a zstd block", options.name));
    last = (header & 1) != 0;

    const auto room = static_cast<std::size_t>(std::min<std::uint64_t>(zstd::largest_block, plain_size - produced));
    COVKIT_TRY(plain.make_room(produced, room + zstd::copy_step, from.position()));
    zstd::window out{plain.data(), plain.data() + produced, plain.data() + produced + room};
    const std::string_view problem = zstd::append_block(type, header >> 3, content, decoder, out);
    if (!problem.empty()) return zstd::damaged(concat("in this block, ", problem), options, start);
    produced = static_cast<std::size_t>(out.at - out.start);
  }
  if (has_checksum) from.skip(4);
  COVKIT_TRY(from.check("the zstd checksum", options.name));
  if (produced != plain_size) return zstd::wrong_size(plain_size, produced, options, from.position());
  if (consumed != nullptr) *consumed = from.position();
  return plain.finish(produced, from.position());
}

}  // namespace covkit::detail
