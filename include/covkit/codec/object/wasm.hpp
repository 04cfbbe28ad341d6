// Reads a WebAssembly module or object. Its custom sections and its named data segments both count
// as sections, since LLVM uses either where other formats have a section.
//
// The results borrow from the file's bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <covkit/codec/object/object_file.hpp>

namespace covkit::detail::wasm {

constexpr bool has_magic(std::string_view bytes) noexcept { return bytes.starts_with(std::string_view("\0asm", 4)); }

inline std::string_view read_name(cursor& from) noexcept { return from.bytes(from.uleb()); }

inline void skip_constant_expression(cursor& from) noexcept {
  constexpr std::uint8_t end = 0x0b;
  for (std::uint8_t code = from.u8(); code != end && from.ok(); code = from.u8()) {
    // global.get, i32.const and i64.const have an operand; add, sub and mul have none.
    if (code == 0x23 || code == 0x41 || code == 0x42) from.uleb();
  }
}

inline result<void> read_segments(std::vector<section>& into, cursor from, std::string_view file) {
  for (std::uint64_t count = from.uleb(); count != 0 && from.ok(); --count) {
    const std::uint64_t mode = from.uleb();
    if (mode == 2) from.uleb();                     // The index of its memory.
    if (mode != 1) skip_constant_expression(from);  // A passive segment has no address.
    const std::string_view bytes = read_name(from);
    into.push_back({.bytes = bytes, .file_offset = from.file_offset() - bytes.size()});
  }
  return from.check("a Wasm data segment", file);
}

/// A module names its segments in subsection 9 of "name", an object in subsection 5 of "linking".
inline result<void> name_segments(std::vector<section>& segments, const section& custom, std::string_view file) {
  const bool linking = custom.name == "linking";
  if (!linking && custom.name != "name") return {};
  cursor from(custom.bytes, std::endian::little, custom.file_offset);
  if (linking) from.uleb();  // Its version.
  while (!from.at_end()) {
    const std::uint8_t id = from.u8();
    cursor entries = from.sub(from.uleb());
    if (id != (linking ? 5 : 9)) continue;
    const std::uint64_t count = entries.uleb();
    for (std::uint64_t entry = 0; entry < count && entries.ok(); ++entry) {
      const std::uint64_t index = linking ? entry : entries.uleb();
      const std::string_view name = read_name(entries);
      if (index < segments.size()) segments[static_cast<std::size_t>(index)].name = name;
      if (linking) {
        entries.uleb();  // Alignment.
        entries.uleb();  // Flags.
      }
    }
    COVKIT_TRY(entries.check("the names of the Wasm data segments", file));
  }
  return from.check("a Wasm subsection", file);
}

inline result<object_file> read(const object_source& source) {
  constexpr std::uint8_t custom_section = 0;
  constexpr std::uint8_t data_section = 11;
  object_file object{.format = object_format::wasm, .pointer_size = 4, .bytes = source.bytes};
  std::vector<section> segments;
  cursor from = cursor_at(source, 8, std::endian::little);
  while (!from.at_end()) {
    const std::uint8_t id = from.u8();
    cursor content = from.sub(from.uleb());
    if (id == data_section) COVKIT_TRY(read_segments(segments, content, source.file));
    if (id != custom_section) continue;
    const std::string_view name = read_name(content);
    COVKIT_TRY(content.check("a Wasm section", source.file));
    object.sections.push_back({.name = name, .bytes = content.rest(), .file_offset = content.file_offset()});
  }
  COVKIT_TRY(from.check("a Wasm section", source.file));
  for (const section& custom : object.sections) COVKIT_TRY(name_segments(segments, custom, source.file));
  object.sections.insert(object.sections.end(), segments.begin(), segments.end());
  object.linked = find_section(object, "linking") == nullptr;
  return object;
}

}  // namespace covkit::detail::wasm
