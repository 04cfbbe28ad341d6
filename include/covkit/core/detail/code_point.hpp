// Escapes in JSON, XML and Rust symbols stand for code points, which paths and names hold as UTF-8.
#pragma once

#include <cstdint>
#include <string>

namespace covkit::detail {

/// `code` is at most U+10FFFF.
inline void append_utf8(std::string& out, std::uint32_t code) {
  const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>(more == 0 ? code : (0xff80U >> more) | code >> (6 * more));
  for (unsigned i = more; i-- > 0;) out += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3fU));
}

}  // namespace covkit::detail
