// Tells whether two modules of raw profiles come from the same binary.
//
// A shape is a few sizes, the records and the name table. Records of one binary mostly agree byte
// for byte. Where they do not, the addresses of the run and the wave size are left out.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <string_view>

#include <covkit/format/llvm/detail/raw_sections.hpp>
#include <covkit/model/detail/profile_block.hpp>

namespace covkit::detail::llvm_profile {

struct shape_head {
  std::array<std::uint64_t, 9> fixed;
  /// For counters, bitmap and uniform counters. With absolute pointers they move with the load address.
  std::array<std::uint64_t, 3> deltas;
};

inline shape_head head_of(const raw_sections& m) noexcept {
  // The delta of an empty section is junk.
  return {{m.version_word, m.order == std::endian::big, m.pointer_size, m.absolute_pointers, m.records.size(),
           m.counters.size(), m.bitmap.size(), m.uniform_counters.size(), m.names.size()},
          {m.counters_delta, m.bitmap.empty() ? 0 : m.bitmap_delta, m.uniform_counters.empty() ? 0 : m.uniform_delta}};
}

inline std::string shape_of(const raw_sections& module) {
  const shape_head head = head_of(module);
  std::string shape;
  shape.reserve(sizeof head + module.records.size() + module.names.size());
  shape.append(reinterpret_cast<const char*>(&head), sizeof head);
  shape.append(module.records).append(module.names);
  return shape;
}

/// Whether the records agree in every field that is part of the shape.
inline bool records_alike(const raw_sections& module, std::string_view others, bool skip_counter_pointer) noexcept {
  const record_layout layout = module.layout();
  std::array<char, record_layout(newest_raw_version, 8).stride> mask{};
  mask.fill('\xff');
  std::fill_n(mask.data() + layout.function_address, 2 * module.pointer_size, '\0');
  if (layout.wave_size != 0) std::fill_n(mask.data() + layout.wave_size, 2, '\0');
  if (layout.bitmap_pointer != 0 && module.bitmap.empty()) {
    std::fill_n(mask.data() + layout.bitmap_pointer, module.pointer_size, '\0');
  }
  if (skip_counter_pointer) std::fill_n(mask.data() + record_layout::counter_pointer, module.pointer_size, '\0');
  const auto word = [](const char* at) { return load_word<std::uint64_t>(at, std::endian::native); };
  std::uint64_t differences = 0;
  for (std::size_t record = 0; record < others.size() && differences == 0; record += layout.stride) {
    for (std::size_t at = 0; at < layout.stride; at += 8) {
      differences |=
          (word(module.records.data() + record + at) ^ word(others.data() + record + at)) & word(mask.data() + at);
    }
  }
  return differences == 0;
}

inline bool counter_pointers_moved_by(const raw_sections& module, std::string_view others,
                                      std::uint64_t distance) noexcept {
  const std::size_t stride = module.layout().stride;
  const std::uint64_t pointer_mask = ~std::uint64_t{0} >> (64 - 8 * module.pointer_size);
  for (std::size_t at = record_layout::counter_pointer; at < others.size(); at += stride) {
    if (((module.pointer_at(module.records.data() + at) - module.pointer_at(others.data() + at) - distance) &
         pointer_mask) != 0)
      return false;
  }
  return true;
}

inline likeness compare_shape(const raw_sections& module, std::string_view shape) noexcept {
  const shape_head ours = head_of(module);
  shape_head theirs{};
  if (shape.size() != sizeof theirs + module.records.size() + module.names.size()) return likeness::different;
  std::memcpy(&theirs, shape.data(), sizeof theirs);
  const std::string_view records = shape.substr(sizeof theirs, module.records.size());
  const std::uint64_t moved = ours.deltas[0] - theirs.deltas[0];
  theirs.deltas[0] = ours.deltas[0];
  if (ours.fixed != theirs.fixed || ours.deltas != theirs.deltas) return likeness::different;
  const bool identical = moved == 0 && module.records == records;
  const bool alike = identical || (records_alike(module, records, moved != 0) &&
                                   (moved == 0 || counter_pointers_moved_by(module, records, moved)));
  if (!alike || !shape.ends_with(module.names)) return likeness::different;
  return identical ? likeness::identical : likeness::alike;
}

}  // namespace covkit::detail::llvm_profile
