// The counter kernels, written once over a "lane": a 64-bit integer or a vector of them.
//
// Carries are found with bit operations, since only AVX-512 and NEON compare unsigned 64-bit
// lanes. The compiler's vector types stand in for <immintrin.h>, which is slow to compile.
// Each instruction set is a set of wrappers that carry their own target, so users pass no -m flag.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string_view>

#ifdef __GNUC__
#define COVKIT_KERNEL [[gnu::always_inline]] inline
#else
#define COVKIT_KERNEL inline
#endif

namespace covkit::detail {

// Vectors are passed by reference only: by value, their ABI would depend on the target.
template <class Lane>
COVKIT_KERNEL std::uint64_t sum_of_lanes(const Lane& lanes) noexcept {
  std::uint64_t parts[sizeof(Lane) / 8];
  std::memcpy(parts, &lanes, sizeof lanes);
  std::uint64_t sum = 0;
  for (const std::uint64_t part : parts) sum += part;
  return sum;
}

template <class Lane, bool Weighted>
COVKIT_KERNEL bool add_lanes(std::uint64_t* sums, const char* from, std::size_t size, std::uint64_t weight) noexcept {
  constexpr std::size_t width = sizeof(Lane) / 8;
  const Lane largest_factor = Lane{} + std::numeric_limits<std::uint64_t>::max() / (weight == 0 ? 1 : weight);
  Lane overflows{};
  std::size_t i = 0;
  for (; i + width <= size; i += width) {
    Lane a;
    Lane b;
    std::memcpy(&a, sums + i, sizeof a);
    std::memcpy(&b, from + 8 * i, sizeof b);
    Lane carries{};
    if constexpr (Weighted) {
      carries = (~largest_factor & b) | ((~largest_factor | b) & (largest_factor - b));  // Borrows: b is too large.
      b *= weight;
    }
    Lane sum = a + b;
    carries = (carries | (a & b) | ((a | b) & ~sum)) >> 63;
    sum |= Lane{} - carries;
    overflows |= carries;
    std::memcpy(sums + i, &sum, sizeof sum);
  }
  bool saturated = sum_of_lanes(overflows) != 0;
  if constexpr (width > 1) saturated |= add_lanes<std::uint64_t, Weighted>(sums + i, from + 8 * i, size - i, weight);
  return saturated;
}

template <class Lane>
COVKIT_KERNEL void or_lanes(unsigned char* into, const char* from, std::size_t size) noexcept {
  std::size_t i = 0;
  for (; i + sizeof(Lane) <= size; i += sizeof(Lane)) {
    Lane a;
    Lane b;
    std::memcpy(&a, into + i, sizeof a);
    std::memcpy(&b, from + i, sizeof b);
    a |= b;
    std::memcpy(into + i, &a, sizeof a);
  }
  for (; i < size; ++i) into[i] |= static_cast<unsigned char>(from[i]);
}

template <class Lane>
COVKIT_KERNEL std::size_t count_nonzero_lanes(const char* from, std::size_t size) noexcept {
  constexpr std::size_t width = sizeof(Lane) / 8;
  Lane found{};
  std::size_t i = 0;
  for (; i + width <= size; i += width) {
    Lane a;
    std::memcpy(&a, from + 8 * i, sizeof a);
    found += (a | (Lane{} - a)) >> 63;
  }
  auto count = static_cast<std::size_t>(sum_of_lanes(found));
  if constexpr (width > 1) count += count_nonzero_lanes<std::uint64_t>(from + 8 * i, size - i);
  return count;
}

template <class Lane>
COVKIT_KERNEL std::size_t find_nonzero_lanes(const char* from, std::size_t size) noexcept {
  constexpr std::size_t width = sizeof(Lane) / 8;
  std::size_t i = 0;
  for (; i + width <= size; i += width) {
    Lane a;
    std::memcpy(&a, from + 8 * i, sizeof a);
    a = (a | (Lane{} - a)) >> 63;
    if (sum_of_lanes(a) != 0) break;
  }
  if constexpr (width > 1) i += find_nonzero_lanes<std::uint64_t>(from + 8 * i, size - i);
  return i;
}

struct kernel_set {
  std::string_view name;
  bool (*add)(std::uint64_t* sums, const char* from, std::size_t size);
  bool (*add_weighted)(std::uint64_t* sums, const char* from, std::size_t size, std::uint64_t weight);
  void (*bit_or)(unsigned char* into, const char* from, std::size_t size);
  std::size_t (*count_nonzero)(const char* from, std::size_t size);
  /// The index of the first counter that is not 0, or `size`.
  std::size_t (*find_nonzero)(const char* from, std::size_t size);
};

#define COVKIT_KERNEL_SET(set, lane, ...)                                                                \
  struct set##_kernels {                                                                                 \
    __VA_ARGS__ static bool add(std::uint64_t* sums, const char* from, std::size_t size) {               \
      return add_lanes<lane, false>(sums, from, size, 1);                                                \
    }                                                                                                    \
    __VA_ARGS__ static bool add_weighted(std::uint64_t* sums, const char* from, std::size_t size,        \
                                         std::uint64_t weight) {                                         \
      return add_lanes<lane, true>(sums, from, size, weight);                                            \
    }                                                                                                    \
    __VA_ARGS__ static void bit_or(unsigned char* into, const char* from, std::size_t size) {            \
      or_lanes<lane>(into, from, size);                                                                  \
    }                                                                                                    \
    __VA_ARGS__ static std::size_t count_nonzero(const char* from, std::size_t size) {                   \
      return count_nonzero_lanes<lane>(from, size);                                                      \
    }                                                                                                    \
    __VA_ARGS__ static std::size_t find_nonzero(const char* from, std::size_t size) {                    \
      return find_nonzero_lanes<lane>(from, size);                                                       \
    }                                                                                                    \
    static kernel_set table() { return {#set, add, add_weighted, bit_or, count_nonzero, find_nonzero}; } \
  }

COVKIT_KERNEL_SET(portable, std::uint64_t, inline);

#ifdef __GNUC__
using lanes_128 [[gnu::vector_size(16)]] = std::uint64_t;
using lanes_256 [[gnu::vector_size(32)]] = std::uint64_t;
using lanes_512 [[gnu::vector_size(64)]] = std::uint64_t;
// GCC on Windows does not align the stack for spilled AVX registers, so there it gets none.
#if defined(__x86_64__) && !defined(_WIN32)
#define COVKIT_HAS_AVX
COVKIT_KERNEL_SET(avx2, lanes_256, [[gnu::target("avx2")]]);
COVKIT_KERNEL_SET(avx512, lanes_512, [[gnu::target("avx512f,avx512dq")]]);
#elif defined(__aarch64__)
#define COVKIT_HAS_NEON
COVKIT_KERNEL_SET(neon, lanes_128, inline);
#endif
#endif

/// Calls `visit` with each set that this processor can run, from the portable one to the best.
template <class Visit>
void for_each_kernel_set(const Visit& visit) {
  visit(portable_kernels::table());
#ifdef COVKIT_HAS_AVX
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2")) visit(avx2_kernels::table());
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) visit(avx512_kernels::table());
#endif
#ifdef COVKIT_HAS_NEON
  visit(neon_kernels::table());
#endif
}

inline const kernel_set& best_kernels() {
  static const kernel_set best = [] {
    kernel_set last{};
    for_each_kernel_set([&](const kernel_set& each) { last = each; });
    return last;
  }();
  return best;
}

}  // namespace covkit::detail
