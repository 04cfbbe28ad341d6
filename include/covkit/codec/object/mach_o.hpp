// Reads the sections of a Mach-O file, and the slices of a universal one.
//
// The results borrow from the file's bytes. A section or slice that lies outside the file is an error.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <covkit/codec/object/object_file.hpp>

namespace covkit::detail::mach_o {

inline bool has_magic(std::string_view bytes, std::endian order) noexcept {
  return (cursor(bytes, order).u32() | 1U) == 0xfeedfacf;
}

inline bool has_magic(std::string_view bytes) noexcept {
  return has_magic(bytes, std::endian::little) || has_magic(bytes, std::endian::big);
}

inline bool is_universal(std::string_view bytes) noexcept {
  cursor header(bytes, std::endian::big);
  // Java's class files have the same magic, and then a version of 45 or more.
  return (header.u32() | 1U) == 0xcafebabf && header.u32() < 45;
}

/// `command` stands after the type and size of an LC_SEGMENT or LC_SEGMENT_64.
inline result<void> read_segment(object_file& into, const object_source& source, cursor command, std::size_t word) {
  command.skip(16 + 4 * word + 8);
  const std::uint32_t count = command.u32();
  command.skip(4);
  for (std::uint32_t index = 0; index < count; ++index) {
    section next{.name = before_nul(command.bytes(16))};
    command.skip(16);
    next.address = read_pointer(command, word);
    const std::uint64_t size = read_pointer(command, word);
    const std::uint32_t position = command.u32();
    command.skip(12 + 4 + 4 + word);
    if (!command.ok()) break;
    // Zero-filled sections, and those that a .dSYM file only describes, have position 0.
    if (position != 0) COVKIT_TRY(place_section(next, source, position, size));
    into.sections.push_back(next);
  }
  return command.check("a Mach-O segment", source.file);
}

inline result<object_file> read(const object_source& source) {
  constexpr std::uint32_t segment_32 = 0x01;
  constexpr std::uint32_t segment_64 = 0x19;
  object_file object{.format = object_format::mach_o,
                     .order = has_magic(source.bytes, std::endian::big) ? std::endian::big : std::endian::little,
                     .bytes = source.bytes};
  cursor from = cursor_at(source, 0, object.order);
  object.pointer_size = (from.u32() & 1U) != 0 ? 8 : 4;
  from.skip(12);
  const std::uint32_t count = from.u32();
  from.skip(4 + object.pointer_size);
  COVKIT_TRY(from.check("the Mach-O header", source.file));
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::uint32_t type = from.u32();
    const std::uint32_t size = from.u32();
    if (from.ok() && size < 8) {
      return malformed_object(source, from.position() - 4,
                              concat("expected a Mach-O load command of 8 bytes or more, found ", size));
    }
    const cursor command = from.sub(size - 8);
    COVKIT_TRY(from.check("a Mach-O load command", source.file));
    if (type == segment_32 || type == segment_64) {
      COVKIT_TRY(read_segment(object, source, command, type == segment_64 ? 8 : 4));
    }
  }
  return object;
}

/// One slice for each architecture of a universal file.
inline result<std::vector<object_source>> read_slices(const object_source& source) {
  cursor from = cursor_at(source, 0, std::endian::big);
  const std::size_t word = (from.u32() & 1U) != 0 ? 8 : 4;
  std::vector<object_source> slices;
  for (std::uint32_t count = from.u32(); count != 0; --count) {
    from.skip(8);
    cursor slice = cursor_at(source, read_pointer(from, word), std::endian::big);
    const std::uint64_t start = slice.file_offset();
    slices.push_back({slice.bytes(read_pointer(from, word)), source.file, start});
    from.skip(word);
    COVKIT_TRY(from.check("the header of the universal binary", source.file));
    COVKIT_TRY(slice.check("a slice of the universal binary", source.file));
  }
  return slices;
}

}  // namespace covkit::detail::mach_o
