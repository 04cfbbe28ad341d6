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

/// As lipo and clang's -arch spell it.
constexpr std::string_view architecture_name(std::uint32_t processor, std::uint32_t variant) noexcept {
  constexpr std::uint32_t x86 = 7;
  constexpr std::uint32_t arm = 12;
  constexpr std::uint32_t power = 18;
  constexpr std::uint32_t wide = 0x01000000;
  constexpr std::uint32_t narrow_pointers = 0x02000000;
  variant &= 0xffffffU;  // The top byte holds capabilities.
  switch (processor) {
    case x86: return "i386";
    case x86 | wide: return variant == 8 ? "x86_64h" : "x86_64";
    case arm: return variant == 9 ? "armv7" : variant == 11 ? "armv7s" : variant == 12 ? "armv7k" : "arm";
    case arm | wide: return variant == 2 ? "arm64e" : "arm64";
    case arm | narrow_pointers: return "arm64_32";
    case power: return "ppc";
    case power | wide: return "ppc64";
    default: return "unknown";
  }
}

/// Calls visit(type, cursor), which returns a result<void>. The cursor stands after the command's type and size.
template <class Visit>
result<void> for_each_command(const object_source& source, std::endian order, const Visit& visit) {
  cursor from = cursor_at(source, 0, order);
  const bool wide = (from.u32() & 1U) != 0;
  from.skip(12);
  const std::uint32_t count = from.u32();
  from.skip(wide ? 12 : 8);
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
    COVKIT_TRY(visit(type, command));
  }
  return {};
}

inline result<object_file> read(const object_source& source) {
  enum : std::uint32_t { segment_32 = 0x01, segment_64 = 0x19 };
  enum : std::uint32_t { executable = 2, library = 6, bundle = 8 };
  object_file object{.format = object_format::mach_o,
                     .order = has_magic(source.bytes, std::endian::big) ? std::endian::big : std::endian::little,
                     .bytes = source.bytes};
  cursor header = cursor_at(source, 0, object.order);
  object.pointer_size = (header.u32() & 1U) != 0 ? 8 : 4;
  const std::uint32_t processor = header.u32();
  object.architecture = architecture_name(processor, header.u32());
  const std::uint32_t kind = header.u32();
  object.linked = kind == executable || kind == library || kind == bundle;
  COVKIT_TRY(for_each_command(source, object.order, [&](std::uint32_t type, const cursor& command) -> result<void> {
    if (type != segment_32 && type != segment_64) return {};
    return read_segment(object, source, command, type == segment_64 ? 8 : 4);
  }));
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
