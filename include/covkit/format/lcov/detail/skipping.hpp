// Passes over the data records of a section that nobody wants, at the speed of reading the bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <covkit/core/detail/prefetch.hpp>

namespace covkit::detail::tracefile {

/// 1 or 0, without branches, so that compilers can turn a loop over it into vector code.
constexpr unsigned char starts_common_record(char c) noexcept {
  return static_cast<unsigned char>(static_cast<int>(c == 'D') | static_cast<int>(c == 'B') |
                                    static_cast<int>(c == 'F'));
}

/// Removes lines, or parts of them, that start with D, B or F. Gives the number of line ends that it passed.
/// `text` starts within such a line, and still does afterwards.
inline std::uint64_t skip_common_records(std::string_view& text) noexcept {
  constexpr std::size_t block = 128;
  std::uint64_t lines = 0;
  for (; text.size() > block; text.remove_prefix(block)) {
    const char* const bytes = text.data();
    read_ahead<block>(bytes);
    unsigned char ends = 0;
    unsigned char common = 0;
    for (std::size_t i = 0; i < block; ++i) {
      const auto is_end = static_cast<unsigned char>(bytes[i] == '\n');
      ends = static_cast<unsigned char>(ends + is_end);
      common = static_cast<unsigned char>(common + (is_end & starts_common_record(bytes[i + 1])));
    }
    if (common != ends) break;
    lines += ends;
  }
  return lines;
}

}  // namespace covkit::detail::tracefile
