// Where a tracefile can be cut into pieces that are read side by side. Only the test name carries over a seam.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

#include <covkit/core/detail/text.hpp>
#include <covkit/format/lcov/detail/skipping.hpp>

namespace covkit::detail::tracefile {

/// The offset of the first SF or TN record that follows the end of a section, or the size of the text.
inline std::size_t first_seam(std::string_view text) noexcept {
  std::string_view rest = text;
  while (!rest.empty()) {
    skip_common_records(rest);
    take_until(rest, '\n');
    const bool ended = consume(rest, "end_of_record\n") || consume(rest, "end_of_record\r\n");
    if (ended && (rest.starts_with("SF:") || rest.starts_with("TN:"))) break;
  }
  return text.size() - rest.size();
}

/// The offset after the last whole line that ends a section, or 0.
inline std::size_t last_seam(std::string_view text) noexcept {
  constexpr std::string_view end = "\nend_of_record";
  for (std::size_t at = text.size(); (at = text.substr(0, at).rfind(end)) != std::string_view::npos;) {
    std::string_view rest = text.substr(at + end.size());
    if (consume(rest, "\n") || consume(rest, "\r\n")) return text.size() - rest.size();
  }
  return 0;
}

/// Whether a reader that has passed `line` stands at the start of a record.
constexpr bool precedes_record(std::string_view line) noexcept {
  do {
    line = trim(without_bom(line));
  } while (consume(line, "end_of_record"));
  return line.empty();
}

/// The offset of the last "TN:", as rfind() gives it, but in vector code.
inline std::size_t last_tag(std::string_view text) noexcept {
  constexpr std::size_t block = 256;
  for (; text.size() >= block + 2; text.remove_suffix(block)) {
    const char* const bytes = text.data() + text.size() - (block + 2);
    read_ahead<-std::ptrdiff_t{block}>(bytes);
    unsigned char found = 0;
    for (std::size_t i = 0; i < block; ++i) {
      found |= static_cast<unsigned char>(static_cast<int>(bytes[i] == 'T') & static_cast<int>(bytes[i + 1] == 'N') &
                                          static_cast<int>(bytes[i + 2] == ':'));
    }
    if (found != 0) break;
  }
  return text.rfind("TN:");
}

/// The fields of the last TN record in some whole lines.
inline std::optional<std::string_view> last_test_name(std::string_view text) noexcept {
  for (std::size_t tag = 0; (tag = last_tag(text)) != std::string_view::npos;) {
    const std::size_t start = text.rfind('\n', tag) + 1;
    std::string_view rest = text.substr(start);
    const std::string_view line = take_until(rest, '\n');
    const std::size_t first = line.find("TN:");
    if (precedes_record(line.substr(0, first))) return line.substr(first + 3);
    text = text.substr(0, start);
  }
  return std::nullopt;
}

}  // namespace covkit::detail::tracefile
