// The profile sections of one device image, as a runtime, profiler or debugger copies them.
//
// The bounds table says where they lie in device memory; code_object.hpp finds the table. Nothing
// here owns bytes, and no alignment is assumed. Device data is always little-endian.
#pragma once

#include <cstdint>
#include <string_view>

#include <covkit/core/detail/cursor.hpp>
#include <covkit/core/diagnostics.hpp>

namespace covkit::hip {

struct address_range {
  std::uint64_t start = 0;
  std::uint64_t stop = 0;

  friend bool operator==(const address_range&, const address_range&) = default;
};

/// What a symbol __llvm_profile_sections or __llvm_profile_sections_<cuid> holds. Every table of an
/// image spans the whole image.
struct bounds_table {
  static constexpr std::size_t size_in_bytes = 72;

  address_range names = {};
  address_range counters = {};
  address_range data = {};
  address_range uniform_counters = {};
  std::uint64_t version_address = 0;

  friend bool operator==(const bounds_table&, const bounds_table&) = default;
};

struct sections_view {
  /// Records find their counters by relative address, so only the distances between the starts
  /// matter: the table of the code object serves as well as that of the device.
  bounds_table bounds = {};
  std::string_view data = {};
  std::string_view counters = {};
  std::string_view uniform_counters = {};
  std::string_view names = {};
  /// The word at bounds.version_address: the version of the raw profile format, and its flags.
  std::uint64_t version = 11;
};

/// Decodes a table as copied from a device.
inline result<bounds_table> read_bounds_table(std::string_view bytes, const read_options& options = {}) {
  detail::cursor from(bytes);
  bounds_table table;
  for (address_range* range : {&table.names, &table.counters, &table.data, &table.uniform_counters}) {
    const std::size_t at = from.position();
    *range = {from.u64(), from.u64()};
    if (from.ok() && range->stop < range->start) {
      return error{error_code::malformed,
                   detail::concat("bounds table: a section starts at 0x", detail::hex(range->start), " but stops at 0x",
                                  detail::hex(range->stop)),
                   {options.name, 0, at}};
    }
  }
  table.version_address = from.u64();
  COVKIT_TRY(from.check("the bounds table", options.name));
  return table;
}

}  // namespace covkit::hip
