// Where each kind of object file keeps the sections of LLVM's instrumentation.
#pragma once

#include <cstdint>
#include <string_view>

#include <covkit/codec/object/object_file.hpp>

namespace covkit::detail::covmap {

struct section_name {
  std::string_view usual;
  std::string_view coff;
};

inline constexpr section_name file_tables{"__llvm_covmap", ".lcovmap"};
inline constexpr section_name function_records{"__llvm_covfun", ".lcovfun"};
inline constexpr section_name function_names{"__llvm_prf_names", ".lprfn"};
inline constexpr section_name counter_area{"__llvm_prf_cnts", ".lprfc"};
inline constexpr section_name bitmap_area{"__llvm_prf_bits", ".lprfb"};
inline constexpr section_name correlation_records{"__llvm_covdata", ".lcovd"};
inline constexpr section_name correlation_names{"__llvm_covnames", ".lcovn"};

/// In a COFF object a name goes on with "$M", which only orders the sections for the linker.
constexpr bool is_named(const section& candidate, const section_name& name) noexcept {
  return candidate.name == name.usual || candidate.name.substr(0, candidate.name.find('$')) == name.coff;
}

/// An empty section if there is none.
inline section first_named(const object_file& object, const section_name& name) noexcept {
  for (const section& each : object.sections) {
    if (is_named(each, name)) return each;
  }
  return {};
}

/// Empty if there is none.
inline std::string_view gnu_build_id(const object_file& object) noexcept {
  const section* note = find_section(object, ".note.gnu.build-id");
  cursor from(note != nullptr ? note->bytes : std::string_view{}, object.order);
  const std::uint32_t owner_size = from.u32();
  const std::uint32_t size = from.u32();
  from.skip(std::uint64_t{4} + owner_size);
  from.align(4);
  return from.bytes(size);
}

}  // namespace covkit::detail::covmap
