// Small helpers for bytes that are text. Nothing here depends on a locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <covkit/core/detail/utf8.hpp>

namespace covkit::detail {

constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) noexcept { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_blank(char c) noexcept { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

constexpr std::string_view trim_end(std::string_view text) noexcept {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

constexpr std::string_view trim(std::string_view text) noexcept {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return trim_end(text);
}

constexpr bool contains(std::string_view text, std::string_view part) noexcept {
  return text.find(part) != std::string_view::npos;
}

/// Removes `prefix` from `text` if it is there.
constexpr bool consume(std::string_view& text, std::string_view prefix) noexcept {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr std::string_view without_bom(std::string_view text) noexcept {
  consume(text, "\xEF\xBB\xBF");
  return text;
}

/// Removes and returns the text before the first `separator`, or all of it. The separator is dropped.
constexpr std::string_view take_until(std::string_view& text, char separator) noexcept {
  const std::size_t at = text.find(separator);
  const std::string_view field = text.substr(0, at);
  text.remove_prefix(at == std::string_view::npos ? text.size() : at + 1);
  return field;
}

/// The number that is the whole of `text`, if it fits.
template <std::integral Number = std::uint64_t>
std::optional<Number> parse_number(std::string_view text, int base = 10) noexcept {
  Number value{};
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (parsed.ec != std::errc{} || parsed.ptr != text.data() + text.size()) return std::nullopt;
  return value;
}

inline void append(std::string& out, std::string_view text) { out += text; }
inline void append(std::string& out, char c) { out += c; }
template <std::integral Number>
void append(std::string& out, Number number) {
  out += std::to_string(number);
}

/// Joins strings, characters and integers.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

/// Lower-case digits with no prefix, padded with zeros to `width`.
inline std::string hex(std::uint64_t value, std::size_t width = 1) {
  char digits[16];
  std::string text(digits, std::to_chars(digits, digits + sizeof digits, value, 16).ptr);
  if (text.size() < width) text.insert(0, width - text.size(), '0');
  return text;
}

/// What printable() escapes. Each includes the one before.
enum class escaped : std::uint8_t {
  ascii_controls,  ///< Enough to keep a name on its line in a data file.
  controls,        ///< Also the C1 controls, as UTF-8 or as single bytes, which some terminals obey.
  non_unicode,     ///< Also every other byte that is not UTF-8.
};

/// Input text made safe for a message or a terminal: the bytes of control characters appear as \xNN.
inline std::string printable(std::string_view text, escaped what = escaped::controls) {
  constexpr unsigned char first_c1 = 0x80;
  constexpr unsigned char past_c1 = 0xa0;
  constexpr unsigned char lead_of_c1 = 0xc2;
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  if (std::all_of(text.begin(), text.end(), is_plain)) return std::string(text);
  std::string out;
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    const std::string_view character = text.substr(0, std::max<std::size_t>(length, 1));
    const auto first = static_cast<unsigned char>(character.front());
    const auto last = static_cast<unsigned char>(character.back());
    const bool is_c1 = (length == 0 || first == lead_of_c1) && last >= first_c1 && last < past_c1;
    if ((length == 1 && !is_plain(character.front())) || (is_c1 && what >= escaped::controls) ||
        (length == 0 && what == escaped::non_unicode)) {
      for (const char c : character) out += "\\x" + hex(static_cast<unsigned char>(c), 2);
    } else {
      out += character;
    }
    text.remove_prefix(character.size());
  }
  return out;
}

/// The same for a cell of a TSV file. A spreadsheet computes a cell that starts with = + - or @, and after a quote it
/// reads on through the following rows, so such a start appears as \xNN too.
inline std::string tsv_cell(std::string_view text) {
  std::string cell = printable(text);
  const std::size_t start = cell.find_first_not_of(' ');
  if (start == std::string::npos || !contains("=+-@\"", {&cell[start], 1})) return cell;
  return cell.replace(start, 1, "\\x" + hex(static_cast<unsigned char>(cell[start]), 2));
}

/// What was found, for a message: in quotes, and cut if it is long.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  return concat('"', printable(text.substr(0, longest)), text.size() > longest ? "...\"" : "\"");
}

/// "1 file", "2 files".
inline std::string counted(std::uint64_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace covkit::detail
