// Tells which version of a source file some coverage was measured on.
//
// Three things tie a record to a text: line checksums, the lines on which functions start and end, and the ends of each
// run of measured lines, which no tool puts on a blank line, a comment or past the end of the file.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include <covkit/algorithm/detail/line_checksum.hpp>
#include <covkit/algorithm/detail/source_version.hpp>
#include <covkit/core/detail/demangle.hpp>

namespace covkit::detail {

enum class fit : std::uint8_t { unknown, good, bad };

struct clue {
  std::uint32_t line = 0;
  fit outcome = fit::unknown;
};

inline fit fit_of_line(const source_version& text, std::uint32_t number) {
  const source_line* const line = text.line(number);
  if (line == nullptr) return text.whole() ? fit::bad : fit::unknown;
  return trim(line->plain).empty() ? fit::bad : fit::good;
}

/// GCC gives the line of the name, and LLVM that of the brace, so the name may be anywhere in the function's head.
inline fit fit_of_function(const source_version& text, const function& key) {
  constexpr std::uint32_t longest_head = 12;
  constexpr std::size_t longest_line = 1000;  // Minified code has thousands of functions on one line.
  const std::string_view name = without_file_prefix(key.name);
  if (name.starts_with('_') || !std::all_of(name.begin(), name.end(), is_word_part)) return fit::unknown;
  const std::string wanted = concat(' ', name, ' ');
  for (std::uint32_t up = 0; up < std::min(longest_head, key.start_line); ++up) {
    const source_line* const line = text.line(key.start_line - up);
    if (line == nullptr) return text.whole() ? fit::bad : fit::unknown;
    if (line->plain.size() > longest_line) break;
    const std::string_view plain = trim(line->plain);
    if (has_word(plain, wanted)) return fit::good;
    if (plain.starts_with('@') || plain.starts_with("#[")) break;  // Some tools start a function at its decorator.
    if (plain.ends_with('}') || (up != 0 && plain.ends_with('{'))) return fit::bad;
    if (line->number == 1) return fit::bad;
  }
  return fit::unknown;
}

/// For any text, one record gives the same clues in the same order.
inline std::vector<clue> clues_of(const file_view& file, const source_version& text) {
  std::vector<clue> clues;
  const std::span<const std::uint32_t> lines = file.lines.keys;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const bool inside_run = i != 0 && i + 1 != lines.size() && lines[i + 1] - lines[i - 1] == 2;
    // Some tools measure every line of a file, or put what belongs to the whole file on line 1.
    if (!inside_run && lines[i] > 1) clues.push_back({lines[i], fit_of_line(text, lines[i])});
  }
  const bool has_every_line =
      text.whole() && !lines.empty() && lines.size() == text.lines().size() && lines.back() == lines.size();
  if (has_every_line && !clues.empty()) clues.back().outcome = fit::good;
  const bool braced = language_of(file.path).braced_functions;
  for (const function& key : file.functions.keys) {
    clues.push_back({key.start_line, fit_of_function(text, key)});
    if (!braced || key.end_line <= key.start_line) continue;
    const source_line* const end = text.line(key.end_line);
    const fit found = end == nullptr              ? fit_of_line(text, key.end_line)
                      : contains(end->plain, "}") ? fit::good
                                                  : fit::bad;
    clues.push_back({key.end_line, found});
  }
  for (const line_checksum& checksum : file.checksums) {
    const source_line* const line = text.line(checksum.line);
    const bool same = line != nullptr && checksum_of_line(line->text) == checksum.text;
    clues.push_back({checksum.line, line == nullptr ? fit::unknown : same ? fit::good : fit::bad});
  }
  return clues;
}

inline bool all_may_fit(const std::vector<clue>& clues) {
  return std::none_of(clues.begin(), clues.end(), [](const clue& each) { return each.outcome == fit::bad; });
}

/// The line of a clue that fits the `first` text and not the `second`, or 0.
inline std::uint32_t line_in_favour(const std::vector<clue>& first, const std::vector<clue>& second) {
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i].outcome == fit::good && second[i].outcome == fit::bad) return first[i].line;
  }
  return 0;
}

}  // namespace covkit::detail
