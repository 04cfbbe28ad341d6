// Assembles ELF files field by field, for the cases that no compiler writes.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include <covkit/core/detail/bytes.hpp>

namespace testing {

/// Appends integers of one width and byte order.
struct word_writer {
  std::size_t pointer_size = 8;
  std::endian order = std::endian::little;
  std::string bytes = {};

  word_writer& u16(std::uint64_t value) { return put(static_cast<std::uint16_t>(value)); }
  word_writer& u32(std::uint64_t value) { return put(static_cast<std::uint32_t>(value)); }
  word_writer& u64(std::uint64_t value) { return put(value); }
  word_writer& pointer(std::uint64_t value) { return pointer_size == 8 ? u64(value) : u32(value); }
  word_writer& text(std::string_view more) {
    bytes += more;
    return *this;
  }
  word_writer& pad() { return text(std::string((8 - bytes.size() % 8) % 8, '\0')); }

  template <class Word>
  word_writer& put(Word value) {
    covkit::detail::append_word(bytes, value, order);
    return *this;
  }
};

struct made_section {
  std::string name = {};
  std::string bytes = {};
  std::uint32_t type = 1;
  std::uint32_t link = 0;
};

/// Section i gets index i + 1 and address 0x1000 * (i + 1). The section headers come last.
inline std::string make_elf(std::vector<made_section> sections, const word_writer& style = {}) {
  sections.push_back({".shstrtab", std::string(1, '\0'), 3});
  for (const made_section& each : sections) sections.back().bytes += each.name + '\0';
  const std::size_t count = sections.size() + 1;
  const bool many = count >= 0xff00;
  const std::size_t header_size = 40 + 3 * style.pointer_size;

  word_writer table = style;
  table.u32(0).u32(0).pointer(0).pointer(0).pointer(0).pointer(many ? count : 0).u32(many ? count - 1 : 0);
  table.u32(0).pointer(0).pointer(0);
  std::string content;
  std::size_t name = 1;
  std::uint64_t address = 0;
  for (const made_section& each : sections) {
    table.u32(name).u32(each.type).pointer(0).pointer(address += 0x1000).pointer(header_size + content.size());
    table.pointer(each.bytes.size()).u32(each.link).u32(0).pointer(1).pointer(0);
    name += each.name.size() + 1;
    content += each.bytes;
  }

  word_writer file = style;
  file.text("\177ELF").text(style.pointer_size == 8 ? "\2" : "\1").text(style.order == std::endian::big ? "\2" : "\1");
  file.text("\1").text(std::string(9, '\0')).u16(3).u16(62).u32(1).pointer(0).pointer(0);
  file.pointer(header_size + content.size()).u32(0x53f).u16(header_size).u16(0).u16(0);
  file.u16(16 + 6 * style.pointer_size).u16(many ? 0 : count).u16(many ? 0xffff : count - 1);
  return file.bytes + content + table.bytes;
}

}  // namespace testing
