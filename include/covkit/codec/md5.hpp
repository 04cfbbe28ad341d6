// MD5 (RFC 1321). LLVM names functions by it and offload bundles carry it; it protects nothing.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/bytes.hpp>
#include <covkit/core/detail/kernels.hpp>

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

inline constexpr md5_digest md5_start{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};

// A Word is 32 bits or a vector of them. The step is a template argument so that its word, constant
// and rotation are known when compiling.
template <std::size_t Step, class Word>
COVKIT_KERNEL void md5_step(Word (&state)[4], const Word (&block)[16]) noexcept {
  constexpr std::size_t round = Step / 16;
  constexpr std::size_t words[] = {Step, 5 * Step + 1, 3 * Step + 5, 7 * Step};
  constexpr int turns[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  constexpr int turn = turns[round][Step % 4];
  const Word& b = state[(65 - Step) % 4];
  const Word& c = state[(66 - Step) % 4];
  const Word& d = state[(67 - Step) % 4];
  Word a = state[(64 - Step) % 4] + md5_sines[Step] + block[words[round] % 16];
  if constexpr (round == 0) a += d ^ (b & (c ^ d));
  if constexpr (round == 1) a += (c & ~d) + (b & d);
  if constexpr (round == 2) a += b ^ (c ^ d);
  if constexpr (round == 3) a += c ^ (b | ~d);
  state[(64 - Step) % 4] = b + (a << turn | a >> (32 - turn));
}

template <class Word, std::size_t... Steps>
void md5_block(Word* digest, const Word (&block)[16], std::index_sequence<Steps...>) noexcept {
  Word state[4] = {digest[0], digest[1], digest[2], digest[3]};
  (md5_step<Steps>(state, block), ...);
  for (std::size_t i = 0; i < 4; ++i) digest[i] += state[i];
}

/// The 64-byte blocks of a message, with its padding and length.
class md5_blocks {
 public:
  void start(std::string_view bytes) noexcept {
    bytes_ = bytes.substr(0, bytes.size() / 64 * 64);
    std::memset(tail_, 0, sizeof tail_);
    const std::size_t left = bytes.copy(tail_, 64, bytes_.size());
    const std::size_t tail_size = left < 56 ? 64 : 128;
    tail_[left] = '\x80';
    store_word(tail_ + tail_size - 8, std::uint64_t{bytes.size()} * 8);
    at_ = 0;
    end_ = bytes_.size() + tail_size;
  }

  bool done() const noexcept { return at_ == end_; }

  const char* next() noexcept {
    const std::size_t at = std::exchange(at_, at_ + 64);
    return at < bytes_.size() ? bytes_.data() + at : tail_ + (at - bytes_.size());
  }

 private:
  std::string_view bytes_;
  std::size_t at_ = 0;
  std::size_t end_ = 0;
  char tail_[128];
};

inline md5_digest md5(std::string_view bytes) noexcept {
  md5_digest digest = md5_start;
  md5_blocks blocks;
  for (blocks.start(bytes); !blocks.done();) {
    const char* const next = blocks.next();
    std::uint32_t block[16];
    for (std::size_t i = 0; i < 16; ++i) block[i] = load_word<std::uint32_t>(next + 4 * i);
    md5_block(digest.data(), block, std::make_index_sequence<64>{});
  }
  return digest;
}

/// The digest's first eight bytes as a little-endian number, which is all that LLVM keeps.
inline std::uint64_t md5_prefix(std::string_view bytes) noexcept {
  const md5_digest digest = md5(bytes);
  return std::uint64_t{digest[1]} << 32 | digest[0];
}

#ifdef __GNUC__
// Two of the registers that every processor has, so that one works while the other waits for its last step.
using md5_lanes [[gnu::vector_size(32)]] = std::uint32_t;
#else
using md5_lanes = std::uint32_t;
#endif

/// md5_prefix() of each. One MD5 is a single chain of dependent steps, so several go side by side
/// in the lanes of a vector, and a lane takes the next message when its own ends.
inline std::vector<std::uint64_t> md5_prefixes(std::span<const std::string_view> messages) {
  constexpr std::size_t lanes = sizeof(md5_lanes) / 4;
  std::vector<std::uint64_t> prefixes(messages.size());
  md5_lanes digests[4] = {};
  md5_lanes block[16] = {};
  const auto cell = [](md5_lanes& word, std::size_t lane) { return reinterpret_cast<char*>(&word) + 4 * lane; };
  md5_blocks sources[lanes];
  std::uint64_t* targets[lanes] = {};
  for (std::size_t started = 0, finished = 0; finished < messages.size();) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (targets[lane] == nullptr) {
        if (started == messages.size()) continue;
        targets[lane] = &prefixes[started];
        sources[lane].start(messages[started++]);
        for (std::size_t i = 0; i < 4; ++i) store_word(cell(digests[i], lane), md5_start[i], std::endian::native);
      }
      const char* const next = sources[lane].next();
      for (std::size_t i = 0; i < 16; ++i) {
        store_word(cell(block[i], lane), load_word<std::uint32_t>(next + 4 * i), std::endian::native);
      }
    }
    md5_block(digests, block, std::make_index_sequence<64>{});
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (targets[lane] == nullptr || !sources[lane].done()) continue;
      const auto word = [&](std::size_t i) {
        return std::uint64_t{load_word<std::uint32_t>(cell(digests[i], lane), std::endian::native)};
      };
      *std::exchange(targets[lane], nullptr) = word(1) << 32 | word(0);
      ++finished;
    }
  }
  return prefixes;
}

}  // namespace covkit::detail
