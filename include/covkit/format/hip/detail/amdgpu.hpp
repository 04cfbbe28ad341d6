// What sets an AMD GPU code object apart from other ELF files, and how targets are named.
#pragma once

#include <cstdint>
#include <string_view>

#include <covkit/codec/object/elf.hpp>
#include <covkit/core/detail/text.hpp>

namespace covkit::detail::amdgpu {

inline bool is_code_object(std::string_view bytes) noexcept {
  constexpr std::uint16_t machine = 224;
  cursor header(bytes);
  header.skip(18);
  return bytes.starts_with("\177ELF\2\1") && header.u16() == machine;
}

/// Bare or in its wrapper.
constexpr bool is_bitcode(std::string_view bytes) noexcept {
  return bytes.starts_with("BC\xC0\xDE") || bytes.starts_with("\xDE\xC0\x17\x0B");
}

/// What follows the triple in "amdgcn-amd-amdhsa--gfx90a:xnack-". It can hold dashes itself. Old
/// tools leave out the dash after an empty environment.
constexpr std::string_view target_after_triple(std::string_view text) noexcept {
  for (int field = 0; field < 3; ++field) take_until(text, '-');
  if (!text.starts_with("gfx")) take_until(text, '-');
  return text;
}

/// The target id in the metadata note, which code objects have from version 4. Unlike e_flags, it
/// needs no list of processors that would go out of date.
inline std::string_view target_of(const object_file& object) noexcept {
  // MessagePack: a string starts with 0xa0 plus its length, or with 0xd9 and a byte for the length.
  constexpr std::string_view key = "\255amdhsa.target";
  const section* const note = find_section(object, ".note");
  const std::size_t at = note == nullptr ? std::string_view::npos : note->bytes.rfind(key);
  if (at == std::string_view::npos) return {};
  cursor value(note->bytes.substr(at + key.size()));
  const unsigned tag = value.u8();
  return target_after_triple(value.bytes(tag == 0xd9 ? value.u8() : tag & 31U));
}

/// Whether two target ids can mean the same device: the processors are equal, and no feature is on
/// in one and off in the other. A feature that is left out means "either".
constexpr bool targets_agree(std::string_view one, std::string_view other) noexcept {
  if (take_until(one, ':') != take_until(other, ':')) return false;
  while (!one.empty()) {
    const std::string_view feature = take_until(one, ':');
    for (std::string_view rest = other; !rest.empty();) {
      const std::string_view rival = take_until(rest, ':');
      const bool same_name = feature.substr(0, feature.size() - 1) == rival.substr(0, rival.size() - 1);
      if (same_name && feature != rival) return false;
    }
  }
  return true;
}

}  // namespace covkit::detail::amdgpu
