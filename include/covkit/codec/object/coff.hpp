// Reads the sections of a COFF object (also /bigobj) or a PE image.
//
// The results borrow from the file's bytes. A section that lies outside the file is an error.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <covkit/codec/object/object_file.hpp>

namespace covkit::detail::coff {

inline bool is_big_object(std::string_view bytes) noexcept {
  constexpr std::string_view class_id = "\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8";
  return cursor(bytes).u32() == 0xffff0000 && slice(bytes, 12, 16) == class_id;
}

/// A plain object has no magic: it starts with its machine, and has no optional header.
inline bool is_plain_object(std::string_view bytes) noexcept {
  cursor header(bytes);
  const std::uint16_t machine = header.u16();
  header.seek(16);
  const bool known = machine == 0x014c || machine == 0x8664 || machine == 0x01c4 || machine == 0xaa64 ||
                     machine == 0xa641 || machine == 0xa64e;  // x86, x64, ARM, ARM64, ARM64EC, ARM64X
  return known && header.u16() == 0 && header.ok();
}

/// Text may start with "MZ" too, but has no zero byte.
constexpr bool is_image(std::string_view bytes) noexcept {
  return bytes.starts_with("MZ") && bytes.substr(0, 64).find('\0') != std::string_view::npos;
}

inline bool has_magic(std::string_view bytes) noexcept {
  return is_image(bytes) || is_plain_object(bytes) || is_big_object(bytes);
}

struct file_header {
  std::uint16_t machine = 0;
  std::uint32_t sections = 0;
  /// The names that are longer than 8 bytes follow the symbols. 0 if there are none.
  std::uint64_t strings_position = 0;
  std::uint64_t image_base = 0;
};

inline std::uint64_t end_of_symbols(cursor& from, std::uint64_t symbol_size) noexcept {
  const std::uint64_t position = from.u32();
  const std::uint64_t count = from.u32();
  return position == 0 ? 0 : position + count * symbol_size;
}

/// Both leave `from` at the first section header.
inline file_header read_big_header(cursor& from) noexcept {
  file_header header;
  from.skip(6);
  header.machine = from.u16();
  from.skip(36);
  header.sections = from.u32();
  header.strings_position = end_of_symbols(from, 20);
  return header;
}

inline file_header read_plain_header(cursor& from) noexcept {
  file_header header;
  header.machine = from.u16();
  header.sections = from.u16();
  from.skip(4);
  header.strings_position = end_of_symbols(from, 18);
  const std::uint16_t optional_size = from.u16();
  from.skip(2);
  cursor optional = from.sub(optional_size);
  const bool wide = optional.u16() == 0x20b;
  optional.seek(wide ? 24 : 28);
  header.image_base = read_pointer(optional, wide ? 8 : 4);
  return header;
}

/// A long name is "/" and a decimal offset, or "//" and one in base 64.
inline std::optional<std::string_view> full_name(std::string_view field, string_table& strings) noexcept {
  if (consume(field, "//")) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::uint64_t offset = 0;
    for (const char c : field) offset = 64 * offset + digits.find(c);
    return strings.at(offset);
  }
  const auto offset = field.starts_with('/') ? parse_number(field.substr(1)) : std::nullopt;
  return offset ? strings.at(*offset) : field;
}

inline result<void> read_sections(object_file& into, const object_source& source, cursor from,
                                  const file_header& header) {
  cursor tail = cursor_at(source, header.strings_position, std::endian::little);
  const std::string_view long_names = header.strings_position == 0 ? "" : tail.bytes(cursor(tail).u32());
  COVKIT_TRY(tail.check("the COFF string table", source.file));
  string_table strings(long_names);
  for (std::uint32_t index = 0; index < header.sections; ++index) {
    const std::string_view field = before_nul(from.bytes(8));
    const std::uint32_t memory_size = from.u32();
    const std::uint32_t address = from.u32();
    const std::uint32_t size = from.u32();
    const std::uint32_t position = from.u32();
    from.skip(16);
    COVKIT_TRY(from.check("the COFF section table", source.file));
    // Stripping an image can take the string table away, so a name that is not there is no error.
    section next{.name = full_name(field, strings).value_or(field), .address = header.image_base + address};
    // An image pads its sections in the file.
    const std::uint32_t used = into.format == object_format::pe ? std::min(size, memory_size) : size;
    if (position != 0) COVKIT_TRY(place_section(next, source, position, used));
    into.sections.push_back(next);
  }
  return {};
}

inline result<object_file> read(const object_source& source) {
  object_file object{.format = is_image(source.bytes) ? object_format::pe : object_format::coff, .bytes = source.bytes};
  cursor from = cursor_at(source, 0, std::endian::little);
  if (object.format == object_format::pe) {
    object.linked = true;
    from.seek(0x3c);
    from.seek(from.u32());
    const std::string_view signature = from.bytes(4);
    if (from.ok() && signature != std::string_view("PE\0\0", 4)) {
      return malformed_object(source, from.position() - 4,
                              concat("expected the signature of a PE image, found ", excerpt(signature)));
    }
  }
  const file_header header = is_big_object(source.bytes) ? read_big_header(from) : read_plain_header(from);
  COVKIT_TRY(from.check("the COFF header", source.file));
  object.pointer_size = header.machine == 0x014c || header.machine == 0x01c4 ? 4 : 8;
  COVKIT_TRY(read_sections(object, source, from, header));
  return object;
}

}  // namespace covkit::detail::coff
