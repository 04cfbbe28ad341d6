// The numbers that a snapshot's reader and writer agree on. docs/snapshot.md describes the layout.
//
// Users keep these files, so nothing here may change its meaning. New data goes in a new kind of section.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <covkit/core/detail/cursor.hpp>
#include <covkit/core/warning_kinds.hpp>

namespace covkit::detail::snapshots {

/// The first byte is not ASCII and the last is a line end, so a transfer as text spoils it.
inline constexpr std::string_view magic =
    "\x89"
    "covkit\n";
inline constexpr std::uint32_t format_version = 1;
/// The magic, the version, the number of sections, the file's size and the number of records.
inline constexpr std::uint64_t fixed_header_size = 32;
/// Sections are padded to a multiple of this, so that the columns of a mapped file are aligned.
inline constexpr std::uint64_t section_alignment = 8;

enum class section_kind : std::uint16_t { record = 1, keys = 2, counts = 3, doubts = 4, tests = 5, marks = 6 };

/// The flag of a section that a reader may pass over if it does not know the kind.
inline constexpr std::uint16_t may_skip = 1;

/// Where a section is, and what its bytes must be.
struct section_ref {
  static constexpr std::uint64_t stored_size = 24;

  section_kind kind = {};  // NOLINT(bugprone-invalid-enum-default-initialization): 0 is no section
  std::uint16_t flags = 0;
  std::uint32_t size = 0;
  std::uint64_t offset = 0;
  std::uint64_t checksum = 0;

  static section_ref read(cursor& in) noexcept {
    return {static_cast<section_kind>(in.u16()), in.u16(), in.u32(), in.u64(), in.u64()};
  }

  void append_to(std::string& out) const {
    append_word(out, static_cast<std::uint16_t>(kind));
    append_word(out, flags);
    append_word(out, size);
    append_word(out, offset);
    append_word(out, checksum);
  }
};

/// What a point counts for, besides its text, when reading is held to limits::inflation_ratio.
inline constexpr std::uint64_t expansion_per_row = 32;

/// A warning that the counts may not describe the code. It stays with them, or a later gate would pass in silence.
struct doubt {
  std::string_view kind;
  /// Follows "this snapshot was made from".
  std::string_view cause;
};

/// The warnings about inputs that can keep a gate from judging, in the order in which they are stored.
inline constexpr std::array doubts{
    doubt{warning_kind::ambiguous_source, "an input whose source names fit several folders"},
    doubt{warning_kind::ambiguous_start, "an input whose relative paths fit both the root and its own package"},
    doubt{warning_kind::counts_without_binary, "a profile with counts of functions that none of the binaries had"},
    doubt{warning_kind::empty_folder, "a folder that held no coverage data"},
    doubt{warning_kind::skipped, "inputs of which some were bad and were left out"},
    doubt{warning_kind::stale_profile, "a profile of another build of some functions"},
};

/// A start that is too short to tell counts too, so that it is reported as cut.
constexpr bool is_snapshot(std::string_view bytes) noexcept {
  return !bytes.empty() && magic.starts_with(bytes.substr(0, magic.size()));
}

}  // namespace covkit::detail::snapshots
