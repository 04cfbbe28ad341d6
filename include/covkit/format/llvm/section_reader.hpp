// Reads the profile sections of a running program from its own memory, one function per call to next(). No file is
// written, and the program goes on.
//
//   extern "C" const char *__llvm_profile_begin_data(), *__llvm_profile_end_data();  // And so on.
//   llvm::section_reader live({.data = {__llvm_profile_begin_data(), __llvm_profile_end_data()}, ...});
//
// The caller keeps the sections alive. A record is valid until the following next(), and its counters are a view of the
// sections. Once next() has failed it keeps returning the same error, whose offset counts from the start of `data`.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include <covkit/format/llvm/detail/raw_block.hpp>

namespace covkit::llvm {

/// The sections of one program or shared library, in this process.
struct sections_view {
  /// __llvm_prf_data, where it lies: its records find their counters by relative address.
  std::string_view data = {};
  /// __llvm_prf_cnts, __llvm_prf_names and, with MC/DC, __llvm_prf_bits.
  std::string_view counters = {};
  std::string_view names = {};
  std::string_view bitmap = {};
  /// What __llvm_profile_get_version() returns.
  std::uint64_t version = 0;
  /// If `counters` or `bitmap` is a copy, as it should be while other threads count: where the section itself starts.
  const void* counters_origin = nullptr;
  const void* bitmap_origin = nullptr;
};

/// A profile_reader. Given to a profile_merger unread, it takes the same-shape path.
class section_reader : public detail::block_reader {
 public:
  explicit section_reader(const sections_view& sections, const read_options& options = {})
      : block_reader(open(sections, options)) {}

 private:
  static result<detail::block_input> open(const sections_view& sections, const read_options& options) {
    constexpr std::uint32_t first_with_relative_pointers = 8;
    const bool absolute = detail::llvm_profile::version_of(sections.version) < first_with_relative_pointers;
    const auto delta = [&](const void* origin, std::string_view section) -> std::uint64_t {
      const auto address = reinterpret_cast<std::uintptr_t>(origin != nullptr ? origin : section.data());
      return absolute ? address : address - reinterpret_cast<std::uintptr_t>(sections.data.data());
    };
    const detail::llvm_profile::raw_sections module{
        .file = sections.data,
        .version_word = sections.version,
        .order = std::endian::native,
        .pointer_size = sizeof(void*),
        .records = sections.data,
        .counters = sections.counters,
        .bitmap = sections.bitmap,
        .names = sections.names,
        .absolute_pointers = absolute,
        .counters_delta = delta(sections.counters_origin, sections.counters),
        .bitmap_delta = delta(sections.bitmap_origin, sections.bitmap)};
    return detail::llvm_profile::open_raw_blocks({&module, 1}, options);
  }
};

}  // namespace covkit::llvm
