// Bytes as XML or HTML. What XML cannot hold at all, even as a reference, becomes U+FFFD.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <covkit/core/detail/bytes.hpp>
#include <covkit/core/detail/utf8.hpp>

namespace covkit::detail {

/// What stands for one UTF-8 character, or for a stray byte if `character` is empty.
constexpr std::string_view xml_form(std::string_view character, bool in_attribute) noexcept {
  constexpr std::string_view replacement = "\xEF\xBF\xBD";
  if (character.size() != 1) {
    return character.empty() || character == "\xEF\xBF\xBE" || character == "\xEF\xBF\xBF" ? replacement : character;
  }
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

/// How many of the eight bytes at `at` stand for themselves, before the first that does not.
inline std::size_t plain_xml_bytes(const char* at) noexcept {
  constexpr std::uint64_t ones = 0x0101010101010101U;
  const auto word = load_word<std::uint64_t>(at);
  // A byte's top bit marks it. A borrow or a carry can only mark bytes after one that is marked rightly.
  const auto equal = [](std::uint64_t bytes, unsigned char c) { return (bytes ^ (ones * c)) - ones; };
  const std::uint64_t marks = word | (word + ones) | (word - ones * ' ') | equal(word, '"') | equal(word | ones, '\'') |
                              equal(word | (ones * 2), '>');  // With '&' and '<'.
  return static_cast<std::size_t>(std::countr_zero(marks & (ones * 0x80))) / 8;
}

inline void append_xml(std::string& out, std::string_view text, bool in_attribute = false) {
  constexpr std::size_t word = 8;
  constexpr std::size_t room = 512;
  char gathered[room + word];  // No form is longer than a word.
  for (std::size_t at = 0; at < text.size();) {
    std::size_t size = 0;
    while (at < text.size() && size < room) {
      if (text.size() - at >= word) {
        std::memcpy(gathered + size, text.data() + at, word);
        const std::size_t plain = plain_xml_bytes(text.data() + at);
        if (plain == word) {
          at += word;
          size += word;
          continue;
        }
        at += plain;
        size += plain;
        if (size >= room) break;
      } else if (plain_in_xml[static_cast<unsigned char>(text[at])]) {
        gathered[size++] = text[at++];
        continue;
      }
      const std::size_t length = utf8_length(text.substr(at));
      for (const char c : xml_form(text.substr(at, length), in_attribute)) gathered[size++] = c;
      at += length == 0 ? 1 : length;
    }
    out.append(gathered, size);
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
