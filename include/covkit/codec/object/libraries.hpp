// The shared libraries that a linked ELF, Mach-O or PE file asks for, and where it says to look.
//
// The results borrow from the file's bytes. They are hints only, so damage ends a list and is no error.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include <covkit/codec/objects.hpp>

namespace covkit::detail {

struct library_needs {
  /// What others call this file when they ask for it, if it says.
  std::string_view own_name = {};
  std::vector<std::string_view> libraries = {};
  /// Folders, in which $ORIGIN, @loader_path and the like are not yet replaced.
  std::vector<std::string_view> run_path = {};
};

inline library_needs elf_needs(const object_file& object) {
  enum : std::uint64_t { end = 0, needed = 1, own_name = 14, old_run_path = 15, run_path = 29 };
  library_needs needs;
  const auto table = std::find_if(object.sections.begin(), object.sections.end(),
                                  [](const section& each) { return each.type == elf::dynamic_table; });
  if (table == object.sections.end() || table->link >= object.sections.size()) return needs;
  string_table names(object.sections[table->link].bytes);
  std::string_view folders;
  for (cursor from(table->bytes, object.order); !from.at_end();) {
    const std::uint64_t tag = read_pointer(from, object.pointer_size);
    const std::uint64_t value = read_pointer(from, object.pointer_size);
    if (!from.ok() || tag == end) break;
    const auto text = [&] { return names.at(value).value_or(""); };
    if (tag == needed) needs.libraries.push_back(text());
    if (tag == own_name) needs.own_name = text();
    if (tag == run_path || (tag == old_run_path && folders.empty())) folders = text();
  }
  while (!folders.empty()) needs.run_path.push_back(take_until(folders, ':'));
  return needs;
}

inline library_needs mach_o_needs(const object_file& object) {
  enum : std::uint32_t {
    load = 0x0c,
    identity = 0x0d,
    weak = 0x80000018,
    run_path = 0x8000001c,
    reexport = 0x8000001f
  };
  constexpr std::uint32_t head_size = 8;
  library_needs needs;
  static_cast<void>(mach_o::for_each_command({object.bytes}, object.order, [&](std::uint32_t type, cursor command) {
    const auto text = [&] {
      command.seek(command.u32() - head_size);  // The offset counts from the start of the command.
      return command.ok() ? before_nul(command.rest()) : std::string_view();
    };
    if (type == load || type == weak || type == reexport) needs.libraries.push_back(text());
    if (type == identity) needs.own_name = text();
    if (type == run_path) needs.run_path.push_back(text());
    return result<void>();
  }));
  return needs;
}

inline library_needs pe_needs(const object_file& object) {
  constexpr std::size_t most_libraries = 4096;
  constexpr std::size_t longest_name = 260;
  cursor header(object.bytes);
  header.seek(0x3c);
  header.seek(std::uint64_t{header.u32()} + 24);  // Past the signature and the file header.
  const std::uint64_t optional_header = header.position();
  const bool wide = header.u16() == 0x20b;
  header.seek(optional_header + (wide ? 24 : 28));
  const std::uint64_t image_base = read_pointer(header, wide ? 8 : 4);
  header.seek(optional_header + (wide ? 120 : 104));  // The second data directory.
  const auto bytes_from = [&](std::uint32_t relative_address) {
    for (const section& each : object.sections) {
      const std::uint64_t offset = image_base + relative_address - each.address;
      if (offset < each.bytes.size()) return each.bytes.substr(static_cast<std::size_t>(offset));
    }
    return std::string_view();
  };
  library_needs needs;
  for (cursor imports(bytes_from(header.u32())); needs.libraries.size() < most_libraries; imports.skip(4)) {
    imports.skip(12);
    const std::uint32_t name = imports.u32();
    if (!imports.ok() || name == 0) break;
    needs.libraries.push_back(before_nul(bytes_from(name).substr(0, longest_name)));
  }
  return needs;
}

inline library_needs needed_libraries(const object_file& object) {
  if (!object.linked) return {};
  if (object.format == object_format::elf) return elf_needs(object);
  if (object.format == object_format::mach_o) return mach_o_needs(object);
  return object.format == object_format::pe ? pe_needs(object) : library_needs{};
}

}  // namespace covkit::detail
