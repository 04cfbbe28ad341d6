// XXH64 with a seed of 0: a checksum that keeps up with memory, and that most languages have a library for.
//
// It finds damage. It is no defence against bytes that were made to collide.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include <covkit/core/detail/bytes.hpp>

namespace covkit::detail {

inline std::uint64_t xxh64(std::string_view bytes) noexcept {
  constexpr std::uint64_t prime1 = 0x9e3779b185ebca87U;
  constexpr std::uint64_t prime2 = 0xc2b2ae3d27d4eb4fU;
  constexpr std::uint64_t prime3 = 0x165667b19e3779f9U;
  constexpr std::uint64_t prime4 = 0x85ebca77c2b2ae63U;
  constexpr std::uint64_t prime5 = 0x27d4eb2f165667c5U;
  constexpr std::size_t stripe = 32;
  const auto stir = [](std::uint64_t lane, std::uint64_t word) { return std::rotl(lane + word * prime2, 31) * prime1; };
  const auto word_at = [&](std::size_t offset) { return load_word<std::uint64_t>(bytes.data() + offset); };

  std::uint64_t hash = prime5;
  std::size_t at = 0;
  if (bytes.size() >= stripe) {
    std::uint64_t a = prime1 + prime2;
    std::uint64_t b = prime2;
    std::uint64_t c = 0;
    std::uint64_t d = 0 - prime1;
    for (; bytes.size() - at >= stripe; at += stripe) {
      a = stir(a, word_at(at));
      b = stir(b, word_at(at + 8));
      c = stir(c, word_at(at + 16));
      d = stir(d, word_at(at + 24));
    }
    hash = std::rotl(a, 1) + std::rotl(b, 7) + std::rotl(c, 12) + std::rotl(d, 18);
    for (const std::uint64_t lane : std::array{a, b, c, d}) hash = (hash ^ stir(0, lane)) * prime1 + prime4;
  }
  hash += bytes.size();
  for (; bytes.size() - at >= 8; at += 8) hash = std::rotl(hash ^ stir(0, word_at(at)), 27) * prime1 + prime4;
  if (bytes.size() - at >= 4) {
    hash = std::rotl(hash ^ (load_word<std::uint32_t>(bytes.data() + at) * prime1), 23) * prime2 + prime3;
    at += 4;
  }
  for (const char byte : bytes.substr(at))
    hash = std::rotl(hash ^ (static_cast<unsigned char>(byte) * prime5), 11) * prime1;
  hash = (hash ^ (hash >> 33)) * prime2;
  hash = (hash ^ (hash >> 29)) * prime3;
  return hash ^ (hash >> 32);
}

}  // namespace covkit::detail
