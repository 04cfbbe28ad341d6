// Bytes as a JSON string. JSON must be Unicode, so a byte that is not UTF-8 becomes U+FFFD.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <covkit/core/detail/text.hpp>
#include <covkit/core/detail/utf8.hpp>

namespace covkit::detail {

/// With its quotes. "<" is escaped too, so that the result can stand in a <script> element.
inline std::string json_string(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '<'; };
  if (std::all_of(text.begin(), text.end(), is_plain)) return concat('"', text, '"');
  std::string out = "\"";
  constexpr unsigned char del = 0x7f;
  constexpr unsigned char past_c1 = 0xa0;
  for (const char c : valid_utf8(text)) {
    const auto byte = static_cast<unsigned char>(c);
    const bool ends_c1 = out.back() == '\xC2' && byte < past_c1;  // Its second byte is its code point.
    if (ends_c1) out.pop_back();
    if (byte < 0x20 || byte == del || ends_c1 || c == '<') {
      out += "\\u" + hex(byte, 4);
    } else {
      if (c == '"' || c == '\\') out += '\\';
      out += c;
    }
  }
  return out + '"';
}

}  // namespace covkit::detail
