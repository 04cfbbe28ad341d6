// Reads the sections, symbols and relocations of an ELF file of either width and byte order.
//
// The results borrow from the file's bytes. A section that lies outside the file is an error.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <covkit/codec/object/object_file.hpp>

namespace covkit::detail::elf {

inline constexpr std::uint32_t symbol_table = 2;
inline constexpr std::uint32_t relocation_table = 4;
inline constexpr std::uint32_t dynamic_table = 6;
inline constexpr std::uint32_t no_bits = 8;
inline constexpr std::uint32_t dynamic_symbol_table = 11;

constexpr bool has_magic(std::string_view bytes) noexcept { return bytes.starts_with("\177ELF"); }

/// Whether e_type is that of a program or a shared library. The first 18 bytes decide.
inline bool is_linked(std::string_view bytes) noexcept {
  constexpr std::uint16_t executable = 2;
  constexpr std::uint16_t shared_object = 3;
  cursor header(bytes, slice(bytes, 5, 1) == "\2" ? std::endian::big : std::endian::little);
  header.skip(16);
  const std::uint16_t type = header.u16();
  return type == executable || type == shared_object;
}

struct section_header {
  std::uint32_t name = 0;
  std::uint32_t type = 0;
  std::uint32_t link = 0;
  std::uint64_t address = 0;
  std::uint64_t position = 0;
  std::uint64_t size = 0;
};

inline section_header read_section_header(cursor from, std::size_t word) noexcept {
  section_header header;
  header.name = from.u32();
  header.type = from.u32();
  from.skip(word);
  header.address = read_pointer(from, word);
  header.position = read_pointer(from, word);
  header.size = read_pointer(from, word);
  header.link = from.u32();
  return header;
}

/// The place of the section headers, as the file header gives it.
struct section_directory {
  std::uint64_t position = 0;
  std::uint64_t stride = 0;
  std::uint64_t count = 0;
  std::uint64_t names_index = 0;
};

inline result<void> read_sections(object_file& into, const object_source& source, section_directory directory) {
  const std::size_t word = into.pointer_size;
  if (directory.stride < 16 + 6 * word) {
    return malformed_object(
        source, 0, concat("expected ELF section headers of ", 16 + 6 * word, " bytes, found ", directory.stride));
  }
  cursor table = cursor_at(source, directory.position, into.order);
  cursor first = table;
  // From 65,280 sections on, the count and the index of the names are kept in the null section.
  const section_header overflow = read_section_header(first.sub(directory.stride), word);
  COVKIT_TRY(first.check("the ELF section table", source.file));
  if (directory.count == 0) directory.count = overflow.size;
  if (directory.names_index == 0xffff) directory.names_index = overflow.link;
  const std::string_view headers = table.array(directory.count, directory.stride);
  COVKIT_TRY(table.check("the ELF section table", source.file));
  if (directory.names_index >= directory.count) {
    return malformed_object(
        source, 0, concat("the ELF section names are in section ", directory.names_index, " of ", directory.count));
  }
  const auto header_of = [&](std::uint64_t index) {
    return read_section_header(cursor(headers.substr(static_cast<std::size_t>(index * directory.stride)), into.order),
                               word);
  };

  section name_section{.name = ".shstrtab"};
  if (directory.names_index != 0) {
    const section_header header = header_of(directory.names_index);
    COVKIT_TRY(place_section(name_section, source, header.position, header.size));
  }
  string_table names(name_section.bytes);
  into.sections.reserve(static_cast<std::size_t>(directory.count));
  for (std::uint64_t index = 0; index < directory.count; ++index) {
    const section_header header = header_of(index);
    const auto name = names.at(directory.names_index != 0 ? header.name : 0);
    if (!name) {
      return malformed_object(source, directory.position + index * directory.stride,
                              concat("ELF section ", index, " has no valid name"));
    }
    into.sections.push_back({.name = *name, .address = header.address, .type = header.type, .link = header.link});
    if (header.type == 0 || header.type == no_bits) continue;
    COVKIT_TRY(place_section(into.sections.back(), source, header.position, header.size));
  }
  return {};
}

inline result<object_file> read(const object_source& source) {
  cursor identity = cursor_at(source, 4, std::endian::little);
  const unsigned width = identity.u8();
  const unsigned order = identity.u8();
  COVKIT_TRY(identity.check("the ELF header", source.file));
  if (!has_magic(source.bytes) || width - 1 > 1 || order - 1 > 1) {
    return malformed_object(source, 0, concat("expected an ELF header, found ", excerpt(source.bytes.substr(0, 6))));
  }
  object_file object{.format = object_format::elf,
                     .order = order == 1 ? std::endian::little : std::endian::big,
                     .pointer_size = std::size_t{4} * width,
                     .bytes = source.bytes,
                     .linked = is_linked(source.bytes)};
  cursor header = cursor_at(source, 16, object.order);
  object.type = header.u16();
  object.machine = header.u16();
  header.skip(4 + 2 * object.pointer_size);
  section_directory directory;
  directory.position = read_pointer(header, object.pointer_size);
  object.flags = header.u32();
  header.skip(6);
  directory.stride = header.u16();
  directory.count = header.u16();
  directory.names_index = header.u16();
  COVKIT_TRY(header.check("the ELF header", source.file));
  if (directory.position != 0) COVKIT_TRY(read_sections(object, source, directory));
  return object;
}

struct symbol {
  std::string_view name = {};
  std::uint64_t value = 0;
  std::uint64_t size = 0;
  /// st_shndx: 0 if the symbol is undefined.
  std::uint16_t section_index = 0;
};

/// `table` is a section of type symbol_table or dynamic_symbol_table. A symbol's position is its index.
inline result<std::vector<symbol>> read_symbols(const object_file& object, const section& table,
                                                std::string_view file) {
  string_table names(table.link < object.sections.size() ? object.sections[table.link].bytes : std::string_view{});
  std::vector<symbol> symbols;
  for (cursor from(table.bytes, object.order, table.file_offset); !from.at_end();) {
    const std::uint64_t start = from.file_offset();
    const auto name = names.at(from.u32());
    symbol next;
    if (object.pointer_size == 4) {
      next.value = from.u32();
      next.size = from.u32();
    }
    from.skip(2);
    next.section_index = from.u16();
    if (object.pointer_size == 8) {
      next.value = from.u64();
      next.size = from.u64();
    }
    COVKIT_TRY(from.check("an ELF symbol", file));
    if (!name)
      return malformed_object({.file = file}, start, concat("ELF symbol ", symbols.size(), " has no valid name"));
    next.name = *name;
    symbols.push_back(next);
  }
  return symbols;
}

struct relocation {
  /// r_offset: an address in a linked file.
  std::uint64_t address = 0;
  std::uint32_t type = 0;
  std::uint32_t symbol_index = 0;
  /// In two's complement.
  std::uint64_t addend = 0;
};

/// `table` is a section of type relocation_table (SHT_RELA).
inline result<std::vector<relocation>> read_relocations(const object_file& object, const section& table,
                                                        std::string_view file) {
  const bool wide = object.pointer_size == 8;
  std::vector<relocation> relocations;
  for (cursor from(table.bytes, object.order, table.file_offset); !from.at_end();) {
    relocation next;
    next.address = read_pointer(from, object.pointer_size);
    const std::uint64_t info = read_pointer(from, object.pointer_size);
    next.type = static_cast<std::uint32_t>(wide ? info : info & 0xffU);
    next.symbol_index = static_cast<std::uint32_t>(info >> (wide ? 32 : 8));
    next.addend = wide ? from.u64() : static_cast<std::uint64_t>(static_cast<std::int32_t>(from.u32()));
    COVKIT_TRY(from.check("an ELF relocation", file));
    relocations.push_back(next);
  }
  return relocations;
}

}  // namespace covkit::detail::elf
