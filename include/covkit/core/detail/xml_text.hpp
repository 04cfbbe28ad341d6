// Bytes as XML or HTML. What XML cannot hold at all, even as a reference, becomes U+FFFD.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include <covkit/core/detail/utf8.hpp>

namespace covkit::detail {

/// What stands for one UTF-8 character, or for a stray byte if `character` is empty.
constexpr std::string_view xml_form(std::string_view character, bool in_attribute) noexcept {
  constexpr std::string_view replacement = "\xEF\xBF\xBD";
  if (character.empty() || character == "\xEF\xBF\xBE" || character == "\xEF\xBF\xBF") return replacement;
  switch (character.front()) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\'': return "&#39;";
    // A parser turns a bare carriage return into a line feed, and both into a space within an attribute.
    case '\r': return "&#13;";
    case '\n': return in_attribute ? "&#10;" : character;
    case '\t': return in_attribute ? "&#9;" : character;
    default: return static_cast<unsigned char>(character.front()) < 0x20 ? replacement : character;
  }
}

/// The bytes that stand for themselves everywhere.
inline constexpr auto plain_in_xml = [] {
  std::array<bool, 256> plain = {};
  for (std::size_t byte = ' '; byte <= '~'; ++byte) plain[byte] = true;
  for (const char c : std::string_view("&<>\"'")) plain[static_cast<unsigned char>(c)] = false;
  return plain;
}();

inline void append_xml(std::string& out, std::string_view text, bool in_attribute = false) {
  while (!text.empty()) {
    const auto is_plain = [](char c) { return plain_in_xml[static_cast<unsigned char>(c)]; };
    const auto plain = static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_plain) - text.begin());
    const std::size_t length = plain != 0 ? plain : utf8_length(text);
    out += plain != 0 ? text.substr(0, plain) : xml_form(text.substr(0, length), in_attribute);
    text.remove_prefix(length == 0 ? 1 : length);
  }
}

/// For the content of an element.
inline std::string xml_text(std::string_view text) {
  std::string out;
  append_xml(out, text);
  return out;
}

/// For an attribute's value, between quotes of either kind.
inline std::string xml_attribute(std::string_view text) {
  std::string out;
  append_xml(out, text, true);
  return out;
}

}  // namespace covkit::detail
