// The checksum that lcov gives a source line: its MD5 digest in base 64, without padding.
#pragma once

#include <string>
#include <string_view>

#include <covkit/codec/md5.hpp>

namespace covkit::detail {

inline std::string checksum_of_line(std::string_view line) {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  if (line.ends_with('\r')) line.remove_suffix(1);
  const md5_digest digest = md5(line);
  const auto byte = [&](std::size_t i) { return i < 16 ? (digest[i / 4] >> (8 * (i % 4))) & 0xffU : 0U; };
  std::string text;
  for (std::size_t bit = 0; bit < 128; bit += 6) {
    text += alphabet[((byte(bit / 8) << 8 | byte(bit / 8 + 1)) >> (10 - bit % 8)) & 0x3fU];
  }
  return text;
}

}  // namespace covkit::detail
