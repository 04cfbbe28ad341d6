// Where each version of the raw profile keeps what. Reader and writer both work from these tables.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include <covkit/format/llvm/detail/profile_format.hpp>

namespace covkit::detail::llvm_profile {

/// The words after the magic number and the version. Those that a version lacks stay 0.
struct raw_header {
  std::uint64_t binary_id_bytes = 0;
  std::uint64_t records = 0;
  std::uint64_t padding_before_counters = 0;
  std::uint64_t counters = 0;
  std::uint64_t padding_after_counters = 0;
  std::uint64_t bitmap_bytes = 0;
  std::uint64_t padding_after_bitmap = 0;
  std::uint64_t uniform_counters = 0;
  std::uint64_t padding_after_uniform = 0;
  std::uint64_t uniform_delta = 0;
  std::uint64_t name_bytes = 0;
  std::uint64_t counters_delta = 0;
  std::uint64_t bitmap_delta = 0;
  std::uint64_t names_address = 0;
  std::uint64_t vtables = 0;
  std::uint64_t vtable_name_bytes = 0;
  std::uint64_t last_value_kind = 0;
};

/// Calls `visit` with each word that the version has, in the file's order.
template <class Visit>
void visit_header(raw_header& h, std::uint32_t version, const Visit& visit) {
  const auto since = [&](std::uint32_t first, auto&... words) {
    if (version >= first) (visit(words), ...);
  };
  since(7, h.binary_id_bytes);
  since(4, h.records);
  since(5, h.padding_before_counters);
  since(4, h.counters);
  since(5, h.padding_after_counters);
  since(9, h.bitmap_bytes, h.padding_after_bitmap);
  since(11, h.uniform_counters, h.padding_after_uniform, h.uniform_delta);
  since(4, h.name_bytes, h.counters_delta);
  since(9, h.bitmap_delta);
  since(4, h.names_address);
  since(10, h.vtables, h.vtable_name_bytes);
  since(4, h.last_value_kind);
  if (version == 6) visit(h.binary_id_bytes);  // Only snapshots of LLVM 13 had it there.
}

/// Offsets in a function's record. 0 means that the version lacks the field.
struct record_layout {
  static constexpr std::size_t name_hash = 0;
  static constexpr std::size_t hash = 8;
  static constexpr std::size_t counter_pointer = 16;
  std::size_t uniform_pointer = 0;
  std::size_t bitmap_pointer = 0;
  /// This and the pointer after it are addresses of one run.
  std::size_t function_address = 0;
  std::size_t counter_count = 0;
  std::size_t value_sites = 0;
  std::size_t value_kinds = 0;
  std::size_t wave_size = 0;
  std::size_t bitmap_size = 0;
  std::size_t stride = 0;

  constexpr record_layout(std::uint32_t version, std::size_t pointer_size) noexcept
      : value_kinds(version >= 10 ? 3 : 2) {
    stride = counter_pointer + pointer_size;
    if (version >= 11) uniform_pointer = place(pointer_size);
    if (version >= 9) bitmap_pointer = place(pointer_size);
    function_address = place(pointer_size, 2);
    counter_count = place(4);
    value_sites = place(2, value_kinds);
    if (version >= 11) wave_size = place(2);
    if (version >= 9) bitmap_size = place(4);
    place(8, 0);
  }

 private:
  constexpr std::size_t place(std::size_t size, std::size_t count = 1) noexcept {
    const std::size_t at = (stride + size - 1) / size * size;
    stride = at + size * count;
    return at;
  }
};

/// A name hash, an address and a 32-bit size.
constexpr std::size_t vtable_stride(std::size_t pointer_size) noexcept { return 8 + 2 * pointer_size; }

/// The facts that a raw version implies. Versions 5 and 10 were written by compilers that hash in different ways.
inline profile_info raw_info(std::uint64_t version_word) {
  const std::uint32_t raw = version_of(version_word);
  const std::uint32_t indexed = raw <= 5 ? 5 : raw <= 8 ? 7 : raw == 9 ? 11 : raw == 10 ? 12 : 14;
  return {.flags = version_word & known_flags,
          .version = indexed,
          .last_version = raw == 5    ? 7
                          : raw == 10 ? 0
                                      : last_version_like(indexed),
          .bitmap_version = bitmap_version_of(indexed)};
}

}  // namespace covkit::detail::llvm_profile
