// What every kind of object file has in common: a list of named sections.
//
// Everything here borrows from the bytes of the file.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/cursor.hpp>
#include <covkit/core/result.hpp>

namespace covkit::detail {

enum class object_format : std::uint8_t { elf, mach_o, coff, pe, wasm };

struct section {
  /// Without the segment's name in Mach-O.
  std::string_view name = {};
  /// Empty if the file holds none, as for .bss.
  std::string_view bytes = {};
  std::uint64_t address = 0;
  /// Where `bytes` start in the outermost file, for messages.
  std::uint64_t file_offset = 0;
  /// ELF only: sh_type and sh_link.
  std::uint32_t type = 0;
  std::uint32_t link = 0;
};

struct object_file {
  object_format format = object_format::elf;
  std::endian order = std::endian::little;
  std::size_t pointer_size = 8;
  /// The whole object, which may be a part of an archive.
  std::string_view bytes = {};
  /// In the file's order. In ELF a section's position is its index, so the first is the null section.
  std::vector<section> sections = {};
  /// ELF only: e_type, e_machine and e_flags.
  std::uint16_t type = 0;
  std::uint16_t machine = 0;
  std::uint32_t flags = 0;
  /// A program or shared library, and not an object file or a file of debug information.
  bool linked = false;
  /// Mach-O only: "arm64", "x86_64" and so on.
  std::string_view architecture = {};
};

/// The first section of that name, if any.
inline const section* find_section(const object_file& object, std::string_view name) noexcept {
  for (const section& each : object.sections) {
    if (each.name == name) return &each;
  }
  return nullptr;
}

/// The bytes of one object, and where they are: the place that its errors name.
struct object_source {
  std::string_view bytes = {};
  std::string_view file = {};
  std::uint64_t file_offset = 0;
};

inline cursor cursor_at(const object_source& source, std::uint64_t position, std::endian order) noexcept {
  cursor at(source.bytes, order, source.file_offset);
  at.seek(position);
  return at;
}

inline error malformed_object(const object_source& source, std::uint64_t position, std::string message) {
  return {error_code::malformed, std::move(message), {std::string(source.file), 0, source.file_offset + position}};
}

inline std::uint64_t read_pointer(cursor& from, std::size_t size) noexcept {
  return size == 8 ? from.u64() : from.u32();
}

constexpr std::string_view before_nul(std::string_view field) noexcept { return field.substr(0, field.find('\0')); }

/// Points a section at its place in the object.
inline result<void> place_section(section& into, const object_source& source, std::uint64_t position,
                                  std::uint64_t size) {
  if (size == 0) return {};
  cursor at = cursor_at(source, position, std::endian::little);
  into.file_offset = at.file_offset();
  into.bytes = at.bytes(size);
  return at.ok() ? result<void>() : at.check(concat("section ", excerpt(into.name)), source.file);
}

/// Zero-terminated names, found by offset.
class string_table {
 public:
  explicit string_table(std::string_view bytes) noexcept : bytes_(bytes), allowance_(8 * std::uint64_t{bytes.size()}) {}

  /// Nothing if the offset is outside the table. Names may share their tails, but a file whose
  /// entries all name one huge string would take quadratic time, so that ends in nothing too.
  std::optional<std::string_view> at(std::uint64_t offset) noexcept {
    if (offset > bytes_.size()) return std::nullopt;
    const std::string_view name = before_nul(bytes_.substr(static_cast<std::size_t>(offset)));
    allowance_ += 4096;
    if (name.size() > allowance_) return std::nullopt;
    allowance_ -= name.size();
    return name;
  }

 private:
  std::string_view bytes_;
  std::uint64_t allowance_;
};

}  // namespace covkit::detail
