// The sections of any object file, program, library, universal binary or static archive.
//
// The results borrow from the file's bytes. A damaged object fails the whole file.
#pragma once

#include <string_view>
#include <vector>

#include <covkit/codec/object/archive.hpp>
#include <covkit/codec/object/coff.hpp>
#include <covkit/codec/object/elf.hpp>
#include <covkit/codec/object/mach_o.hpp>
#include <covkit/codec/object/wasm.hpp>

namespace covkit::detail {

inline bool is_one_object(std::string_view bytes) noexcept {
  return elf::has_magic(bytes) || mach_o::has_magic(bytes) || wasm::has_magic(bytes) || coff::has_magic(bytes);
}

/// Whether read_objects() knows this kind of file. The first 64 bytes decide.
inline bool is_binary(std::string_view bytes) noexcept {
  return is_one_object(bytes) || archive::has_magic(bytes) || mach_o::is_universal(bytes);
}

inline result<object_file> read_one_object(const object_source& source) {
  if (elf::has_magic(source.bytes)) return elf::read(source);
  if (mach_o::has_magic(source.bytes)) return mach_o::read(source);
  if (wasm::has_magic(source.bytes)) return wasm::read(source);
  if (coff::has_magic(source.bytes)) return coff::read(source);
  return malformed_object(
      source, 0, concat("expected an ELF, Mach-O, COFF, PE or Wasm file, found ", excerpt(source.bytes.substr(0, 8))));
}

/// Every object of the file, in order. Members of an archive that are no objects are passed over.
/// `file` is what errors call it.
inline result<std::vector<object_file>> read_objects(std::string_view bytes, std::string_view file) {
  std::vector<object_source> slices{{bytes, file}};
  if (mach_o::is_universal(bytes)) {
    COVKIT_ASSIGN(slices, mach_o::read_slices({bytes, file}));
  }
  std::vector<object_file> objects;
  for (const object_source& slice : slices) {
    std::vector<object_source> members{slice};
    if (archive::has_magic(slice.bytes)) {
      COVKIT_ASSIGN(members, archive::read_members(slice));
      std::erase_if(members, [](const object_source& member) { return !is_one_object(member.bytes); });
    }
    for (const object_source& member : members) {
      COVKIT_ASSIGN(object_file object, read_one_object(member));
      objects.push_back(std::move(object));
    }
  }
  return objects;
}

}  // namespace covkit::detail
