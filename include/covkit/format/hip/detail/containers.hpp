// The wrappers around device code: offload bundles, plain and compressed, and OffloadBinary.
//
// Each function takes one container off the front of a cursor. Entries borrow from the cursor's
// bytes. Together they may be no larger than their container, so that a small file cannot ask for
// the same bytes many times over.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/codec/inflate.hpp>
#include <covkit/codec/md5.hpp>
#include <covkit/codec/zstd.hpp>
#include <covkit/core/detail/cursor.hpp>
#include <covkit/core/diagnostics.hpp>

namespace covkit::detail::offload {

inline constexpr std::string_view bundle_magic = "__CLANG_OFFLOAD_BUNDLE__";
inline constexpr std::string_view compressed_magic = "CCOB";
inline constexpr std::string_view binary_magic = "\x10\xFF\x10\xAD";

constexpr bool is_container(std::string_view bytes) noexcept {
  return bytes.starts_with(bundle_magic) || bytes.starts_with(compressed_magic) || bytes.starts_with(binary_magic);
}

/// By a section's name, of which a linked Windows program keeps eight letters.
constexpr bool holds_containers(std::string_view name) noexcept {
  return name == ".hip_fatbin" || name == ".hip_fat" || name.starts_with(".llvm.offloading") || name == ".llvm.of";
}

struct entry {
  /// "hip-amdgcn-amd-amdhsa--gfx90a:xnack-"
  std::string id;
  std::string_view bytes;
};

inline error bad_container(error_code code, std::string message, const read_options& options, std::uint64_t offset) {
  return {code, std::move(message), {options.name, 0, offset}};
}

inline error overlapping(const read_options& options, std::uint64_t offset) {
  return bad_container(error_code::malformed, "the entries of this offload container overlap", options, offset);
}

inline result<std::vector<entry>> read_bundle(cursor& from, const read_options& options) {
  const cursor whole(from.rest(), std::endian::little, from.file_offset());
  cursor table = whole;
  table.skip(bundle_magic.size());
  std::vector<entry> entries;
  std::size_t end = 0;  // A bundle states no size: it ends with its last payload.
  std::uint64_t payload_bytes = 0;
  for (std::uint64_t count = table.u64(); count != 0; --count) {
    cursor payload = whole;
    payload.skip(table.u64());
    const std::string_view bytes = payload.bytes(table.u64());
    const std::string_view id = table.bytes(table.u64());
    if (!table.ok()) break;
    if (!payload.ok()) return payload.check("the bundle entry " + excerpt(id), options.name).error();
    end = std::max(end, payload.position());
    payload_bytes += bytes.size();
    if (payload_bytes > end) return overlapping(options, whole.file_offset());
    entries.push_back({std::string(id), bytes});
  }
  COVKIT_TRY(table.check("the table of an offload bundle", options.name));
  from.skip(std::max(end, table.position()));
  return entries;
}

/// Returns the plain bundle.
inline result<std::string> expand_bundle(cursor& from, const read_options& options) {
  const std::uint64_t start = from.file_offset();
  from.skip(compressed_magic.size());
  const std::uint16_t version = from.u16();
  const std::uint16_t method = from.u16();
  if (from.ok() && (version < 1 || version > 3 || method > 1)) {
    return bad_container(error_code::unsupported,
                         concat("a compressed offload bundle of version ", version, " and method ", method,
                                ": covkit reads versions 1 to 3, and methods 0 (zlib) and 1 (zstd)"),
                         options, start);
  }
  const auto read_size = [&]() -> std::uint64_t { return version == 3 ? from.u64() : from.u32(); };
  const std::uint64_t total_size = version == 1 ? 0 : read_size();
  const std::uint64_t plain_size = read_size();
  const std::uint64_t hash = from.u64();
  const std::uint64_t payload_start = from.file_offset();
  // Version 1 states no total size: it ends where its stream does.
  const std::string_view payload =
      version == 1 ? from.rest() : from.bytes(total_size - std::min(total_size, payload_start - start));
  COVKIT_TRY(from.check("a compressed offload bundle", options.name));

  std::size_t consumed = 0;
  auto plain = (method == 0 ? inflate_zlib : decompress_zstd)(payload, plain_size, options, &consumed);
  if (!plain) {
    error failure = plain.error();
    failure.where.offset = payload_start + failure.where.offset.value_or(0);
    return failure;
  }
  if (version == 1) from.skip(consumed);
  if (const std::uint64_t found = md5_prefix(*plain); found != hash) {
    return bad_container(
        error_code::malformed,
        concat("damaged offload bundle: expected hash 0x", hex(hash, 16), ", found 0x", hex(found, 16)), options,
        start);
  }
  if (!plain->starts_with(bundle_magic)) {
    return bad_container(error_code::malformed,
                         "expected an offload bundle in the compressed data, found " + excerpt(*plain), options, start);
  }
  return plain;
}

class binary_parser {
 public:
  /// `whole` spans one OffloadBinary; `options` must outlive the parser.
  binary_parser(const cursor& whole, std::uint32_t version, const read_options& options) noexcept
      : whole_(whole), version_(version), unclaimed_(whole.remaining()), options_(&options) {}

  result<std::vector<entry>> read_entries(std::uint64_t offset, std::uint64_t count) {
    constexpr std::uint64_t entry_size = 40;
    COVKIT_ASSIGN(cursor table, claim(offset, count, entry_size, "the entry table"));
    std::vector<entry> entries;
    while (!table.at_end()) {
      cursor row = table.sub(entry_size);
      row.skip(2);  // The kind of image, which its content tells as well.
      const std::uint16_t producer = row.u16();
      const bool has_image = (row.u32() & 1) == 0;
      const std::uint64_t strings_offset = row.u64();
      const std::uint64_t string_count = row.u64();
      const std::uint64_t image_offset = row.u64();
      if (!has_image) continue;
      COVKIT_ASSIGN(const cursor image, claim(image_offset, row.u64(), 1, "an image"));
      COVKIT_ASSIGN(const cursor strings, claim(strings_offset, string_count, row_size(), "a string table"));
      entries.push_back({make_id(producer, value_of(strings, "triple"), value_of(strings, "arch")), image.rest()});
    }
    return entries;
  }

 private:
  std::uint64_t row_size() const noexcept { return version_ == 1 ? 16 : 24; }

  result<cursor> claim(std::uint64_t offset, std::uint64_t count, std::uint64_t size, std::string_view what) {
    cursor at = whole_;
    at.skip(offset);
    const std::string_view bytes = at.array(count, size);
    COVKIT_TRY(at.check(concat(what, " of an OffloadBinary"), options_->name));
    if (bytes.size() > unclaimed_) return overlapping(*options_, whole_.file_offset());
    unclaimed_ -= bytes.size();
    return cursor(bytes);
  }

  /// Cut at a length that no key, triple or target reaches.
  std::string_view text_at(std::uint64_t offset) const noexcept {
    cursor at = whole_;
    at.skip(offset);
    std::string_view text = at.rest().substr(0, 128);
    return take_until(text, '\0');
  }

  std::string_view value_of(cursor strings, std::string_view key) const noexcept {
    while (!strings.at_end()) {
      cursor row = strings.sub(row_size());
      if (text_at(row.u64()) != key) continue;
      const std::string_view value = text_at(row.u64());
      return version_ == 1 ? value : value.substr(0, static_cast<std::size_t>(row.u64()));
    }
    return {};
  }

  /// The id that a bundle would give the same image.
  static std::string make_id(std::uint16_t producer, std::string_view triple, std::string_view target) {
    // HIP was 3 before the producers became bits.
    constexpr std::string_view producers[] = {"unknown", "openmp",  "cuda",    "hip", "hip",
                                              "unknown", "unknown", "unknown", "sycl"};
    std::string id(producers[producer < std::size(producers) ? producer : 0]);
    for (int field = 0; field < 4; ++field) id += concat('-', take_until(triple, '-'));
    return concat(id, '-', target);
  }

  cursor whole_;
  std::uint32_t version_;
  std::size_t unclaimed_;
  const read_options* options_;
};

inline result<std::vector<entry>> read_binary(cursor& from, const read_options& options) {
  constexpr std::uint64_t header_size = 32;
  cursor header = from;
  header.skip(binary_magic.size());
  const std::uint32_t version = header.u32();
  if (header.ok() && version != 1 && version != 2) {
    return bad_container(error_code::unsupported,
                         concat("an OffloadBinary of version ", version, ": covkit reads versions 1 and 2"), options,
                         from.file_offset());
  }
  const cursor whole = from.sub(std::max(header.u64(), header_size));
  COVKIT_TRY(from.check("an OffloadBinary", options.name));
  const std::uint64_t entries_offset = header.u64();
  // Version 1 has one entry, and states its size where version 2 states the count.
  return binary_parser(whole, version, options).read_entries(entries_offset, version == 1 ? 1 : header.u64());
}

}  // namespace covkit::detail::offload
