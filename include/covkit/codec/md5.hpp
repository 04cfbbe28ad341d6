// MD5 (RFC 1321). LLVM names functions by it and offload bundles carry it; it protects nothing.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <utility>

#include <covkit/core/detail/bytes.hpp>

namespace covkit::detail {

/// The digest's sixteen bytes are these words in little-endian order.
using md5_digest = std::array<std::uint32_t, 4>;

// floor(2^32 * |sin(step + 1)|)
inline constexpr std::uint32_t md5_sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};

// The step is a template argument so that its word, constant and rotation are known when compiling.
template <std::size_t Step>
void md5_step(std::uint32_t (&state)[4], const char* block) noexcept {
  constexpr std::size_t round = Step / 16;
  constexpr std::size_t words[] = {Step, 5 * Step + 1, 3 * Step + 5, 7 * Step};
  constexpr int turns[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  std::uint32_t& a = state[(64 - Step) % 4];
  const std::uint32_t b = state[(65 - Step) % 4];
  const std::uint32_t c = state[(66 - Step) % 4];
  const std::uint32_t d = state[(67 - Step) % 4];
  a += md5_sines[Step] + load_word<std::uint32_t>(block + 4 * (words[round] % 16));
  if constexpr (round == 0) a += d ^ (b & (c ^ d));
  if constexpr (round == 1) a += (c & ~d) + (b & d);
  if constexpr (round == 2) a += b ^ (c ^ d);
  if constexpr (round == 3) a += c ^ (b | ~d);
  a = b + std::rotl(a, turns[round][Step % 4]);
}

template <std::size_t... Steps>
void md5_block(md5_digest& digest, const char* block, std::index_sequence<Steps...>) noexcept {
  std::uint32_t state[4] = {digest[0], digest[1], digest[2], digest[3]};
  (md5_step<Steps>(state, block), ...);
  for (std::size_t i = 0; i < 4; ++i) digest[i] += state[i];
}

inline md5_digest md5(std::string_view bytes) noexcept {
  md5_digest digest{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  const std::size_t whole = bytes.size() / 64 * 64;
  char tail[128] = {};
  const std::size_t left = bytes.copy(tail, 64, whole);
  const std::size_t tail_size = left < 56 ? 64 : 128;
  tail[left] = '\x80';
  store_word(tail + tail_size - 8, std::uint64_t{bytes.size()} * 8);
  for (std::size_t at = 0; at < whole + tail_size; at += 64) {
    md5_block(digest, at < whole ? bytes.data() + at : tail + (at - whole), std::make_index_sequence<64>{});
  }
  return digest;
}

/// The digest's first eight bytes as a little-endian number, which is all that LLVM keeps.
inline std::uint64_t md5_prefix(std::string_view bytes) noexcept {
  const md5_digest digest = md5(bytes);
  return std::uint64_t{digest[1]} << 32 | digest[0];
}

}  // namespace covkit::detail
