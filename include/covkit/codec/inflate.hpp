// Decompresses gzip files (RFC 1952) and zlib streams (RFC 1950).
//
// Checksums are verified, and the output is held to the inflation limits of covkit::limits while
// it grows. Offsets in errors count from the start of the compressed bytes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <covkit/codec/deflate_decoder.hpp>

namespace covkit::detail {
namespace deflate_format {

/// Table n carries a byte's remainder n bytes further, so that sixteen bytes take one step.
using crc_tables = std::array<std::array<std::uint32_t, 256>, 16>;

inline crc_tables make_crc_tables() noexcept {
  crc_tables tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t remainder = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) remainder = (remainder >> 1) ^ ((remainder & 1U) * 0xedb88320U);
      table[byte] = remainder;
    }
  }
  return tables;
}

/// `so_far` is the checksum of the bytes before these.
inline std::uint32_t gzip_checksum(std::string_view bytes, std::uint32_t so_far = 0) noexcept {
  static const crc_tables tables = make_crc_tables();
  const auto carry = [](std::uint32_t word, std::size_t further) {
    return tables[further + 3][word & 0xffU] ^ tables[further + 2][word >> 8 & 0xffU] ^
           tables[further + 1][word >> 16 & 0xffU] ^ tables[further][word >> 24];
  };
  std::uint32_t crc = ~so_far;
  for (; bytes.size() >= 16; bytes.remove_prefix(16)) {
    const auto word = [&](std::size_t at) { return load_word<std::uint32_t>(bytes.data() + at); };
    crc = carry(word(12), 0) ^ carry(word(8), 4) ^ carry(word(4), 8) ^ carry(word(0) ^ crc, 12);
  }
  for (const char c : bytes) crc = (crc >> 8) ^ tables[0][(crc ^ static_cast<unsigned char>(c)) & 0xffU];
  return ~crc;
}

// Adler-32. Each of sixteen columns keeps its own two sums, which compilers turn into vector code.
inline std::uint32_t zlib_checksum(std::string_view bytes) noexcept {
  constexpr std::size_t width = 16;
  constexpr std::size_t most_rows = 4096;  // 255 * 4096^2 / 2 fits 32 bits.
  constexpr std::uint64_t modulus = 65521;
  std::uint64_t low = 1;
  std::uint64_t high = 0;
  while (const std::size_t rows = std::min(bytes.size() / width, most_rows)) {
    std::uint32_t sums[width] = {};
    std::uint32_t sums_of_sums[width] = {};
    for (std::size_t row = 0; row < rows; ++row) {
      const char* const cells = bytes.data() + row * width;
      for (std::size_t i = 0; i < width; ++i) sums_of_sums[i] += sums[i] += static_cast<unsigned char>(cells[i]);
    }
    high += low * rows * width;
    for (std::size_t i = 0; i < width; ++i) {
      low += sums[i];
      high += std::uint64_t{sums_of_sums[i]} * width - std::uint64_t{sums[i]} * i;
    }
    low %= modulus;
    high %= modulus;
    bytes.remove_prefix(rows * width);
  }
  for (const char c : bytes) high += low += static_cast<unsigned char>(c);
  return static_cast<std::uint32_t>(high % modulus << 16 | low % modulus);
}

inline error unexpected(std::string_view wanted, const std::string& found, const read_options& options,
                        std::uint64_t offset) {
  return {error_code::malformed,
          concat("damaged compressed data: expected ", wanted, ", found ", found),
          {options.name, 0, offset}};
}

inline result<void> skip_gzip_header(cursor& from, const read_options& options) {
  enum : std::uint8_t { has_checksum = 2, has_extra = 4, has_name = 8, has_comment = 16, reserved = 0xe0 };
  constexpr std::string_view magic = "\x1f\x8b\x08";
  const std::size_t start = from.position();
  if (const std::string_view found = from.rest().substr(0, 3); !magic.starts_with(found)) {
    return unexpected("a gzip header", excerpt(found), options, start);
  }
  from.skip(3);
  const std::uint8_t flags = from.u8();
  if ((flags & reserved) != 0) return unexpected("gzip flags", "0x" + hex(flags), options, start + 3);
  from.skip(6);
  if ((flags & has_extra) != 0) from.skip(from.u16());
  for (const std::uint8_t text : {has_name, has_comment}) {
    if ((flags & text) != 0) from.skip(std::min(from.rest().find('\0'), from.remaining()) + 1);
  }
  if ((flags & has_checksum) != 0) from.skip(2);
  return from.check("the gzip header", options.name);
}

inline result<void> check_sum(std::uint32_t stated, std::uint32_t found, const read_options& options,
                              std::uint64_t offset) {
  if (stated == found) return {};
  return unexpected("checksum 0x" + hex(stated, 8), "0x" + hex(found, 8), options, offset);
}

/// Sums up a gzip member on its way to the output.
struct gzip_member {
  output_ref out;
  std::uint32_t checksum = 0;
  std::uint64_t size = 0;

  result<void> write(std::string_view bytes) {
    checksum = gzip_checksum(bytes, checksum);
    size += bytes.size();
    return out.write(bytes);
  }
};

}  // namespace deflate_format

constexpr bool is_gzip(std::string_view bytes) noexcept { return bytes.starts_with("\x1f\x8b"); }

/// Writes the content of all members, one after another. Zero bytes may follow the last. Damage may show only after
/// some of the content has been written.
inline result<void> gunzip(std::string_view bytes, output_ref out, const read_options& options) {
  deflate_format::decoder blocks(bytes, options, 0);
  cursor from(bytes);
  do {
    COVKIT_TRY(deflate_format::skip_gzip_header(from, options));
    deflate_format::gzip_member plain{out};
    COVKIT_TRY(blocks.pass_stream(from, plain));
    const std::uint32_t checksum = from.u32();
    const std::uint32_t size = from.u32();
    COVKIT_TRY(from.check("the gzip trailer", options.name));
    COVKIT_TRY(deflate_format::check_sum(checksum, plain.checksum, options, from.position() - 8));
    if (size != (plain.size & 0xffffffffU)) {
      return deflate_format::unexpected(counted(size, "byte"), concat(plain.size), options, from.position() - 4);
    }
  } while (from.rest().find_first_not_of('\0') != std::string_view::npos);
  return {};
}

inline result<std::string> gunzip(std::string_view bytes, const read_options& options = {}) {
  std::string plain;
  COVKIT_TRY(gunzip(bytes, plain, options));
  return plain;
}

/// One zlib stream that must expand to exactly `plain_size` bytes. Bytes after it are ignored, unless
/// `consumed` is given to learn where they start.
inline result<std::string> inflate_zlib(std::string_view bytes, std::uint64_t plain_size,
                                        const read_options& options = {}, std::size_t* consumed = nullptr) {
  if (plain_size > options.limits.inflated_bytes) {
    return past_limit(concat("a declared size of ", counted(plain_size, "byte")), "inflated_bytes",
                      options.limits.inflated_bytes, {options.name});
  }
  cursor from(bytes, std::endian::big);
  const std::uint16_t header = from.u16();
  COVKIT_TRY(from.check("the zlib header", options.name));
  // Method 8, a window of at most 32 KiB and no preset dictionary.
  if ((header & 0x8f20) != 0x0800 || header % 31 != 0) {
    return deflate_format::unexpected("a zlib header", "0x" + hex(header, 4), options, 0);
  }
  deflate_format::decoder blocks(bytes, options, plain_size);
  COVKIT_ASSIGN(const std::string_view plain, blocks.read_stream(from));
  const std::uint32_t checksum = from.u32();
  COVKIT_TRY(from.check("the zlib checksum", options.name));
  COVKIT_TRY(deflate_format::check_sum(checksum, deflate_format::zlib_checksum(plain), options, from.position() - 4));
  if (plain.size() != plain_size) {
    return deflate_format::unexpected(counted(plain_size, "byte"), concat(plain.size()), options, from.position());
  }
  if (consumed != nullptr) *consumed = from.position();
  return blocks.finish();
}

}  // namespace covkit::detail
