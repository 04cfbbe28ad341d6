// The file that a recorder writes and load() reads. docs/tests.md describes it.
//
// After the magic come entries: a kind, the size of a name and the size of the data, as 64-bit little-endian numbers,
// and then the name and the data. Counts belong to the test that has started and not ended, or else to none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace covkit::detail {

inline constexpr std::string_view recording_ending = ".covrec";

namespace recording {

inline constexpr char magic[] = {'\x89', 'c', 'o', 'v', 'r', 'e', 'c', '\n'};

enum class entry_kind : std::uint64_t {
  test_started = 1,
  test_ended = 2,
  /// A whole raw profile. It comes first and once, and gives the shape that the next two kinds fill.
  llvm_profile = 3,
  /// For each word of that section that is not at rest: its index as a 32-bit little-endian number, and its bytes.
  /// A last word that the section does not fill is padded.
  llvm_counters = 4,
  llvm_bitmap = 5,
  /// The name is the path that the file would have had.
  gcov_data = 6,
};

inline constexpr std::size_t word_size = 8;
inline constexpr std::size_t index_size = 4;

}  // namespace recording
}  // namespace covkit::detail
