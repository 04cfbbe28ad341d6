// Arithmetic on blocks of 64-bit counters, with the best vector instructions that the processor has.
//
// A source needs no alignment, so it can lie in a mapped file. Source and destination have the
// same length and do not partly overlap.
#pragma once

#include <cassert>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include <covkit/core/detail/kernels.hpp>
#include <covkit/core/version.hpp>

namespace covkit {

/// Where sums stop.
inline constexpr std::uint64_t largest_count = std::numeric_limits<std::uint64_t>::max();

/// Borrowed 64-bit counters in this machine's byte order, at any alignment.
class counters_view {
 public:
  counters_view() = default;
  counters_view(std::span<const std::uint64_t> values) noexcept
      : bytes_(reinterpret_cast<const char*>(values.data()), values.size_bytes()) {}
  counters_view(const std::vector<std::uint64_t>& values) noexcept : counters_view(std::span(values)) {}
  explicit counters_view(std::string_view bytes) noexcept : bytes_(bytes) { assert(bytes.size() % 8 == 0); }

  std::size_t size() const noexcept { return bytes_.size() / 8; }
  bool empty() const noexcept { return bytes_.empty(); }
  std::string_view bytes() const noexcept { return bytes_; }

  std::uint64_t operator[](std::size_t index) const noexcept {
    assert(index < size());
    std::uint64_t value = 0;
    std::memcpy(&value, bytes_.data() + 8 * index, sizeof value);
    return value;
  }

 private:
  std::string_view bytes_;
};

namespace counters {

/// sums[i] += weight * from[i], stopping at largest_count. Returns whether any sum was stopped.
inline bool add(std::span<std::uint64_t> sums, counters_view from, std::uint64_t weight = 1) noexcept {
  assert(sums.size() == from.size());
  const detail::kernel_set& kernels = detail::best_kernels();
  return weight == 1 ? kernels.add(sums.data(), from.bytes().data(), sums.size())
                     : kernels.add_weighted(sums.data(), from.bytes().data(), sums.size(), weight);
}

/// into[i] |= from[i], for counters that are sets of bits.
inline void bit_or(std::span<std::uint64_t> into, counters_view from) noexcept {
  assert(into.size() == from.size());
  detail::best_kernels().bit_or(reinterpret_cast<unsigned char*>(into.data()), from.bytes().data(), into.size_bytes());
}

/// into[i] |= from[i], for bitmaps.
inline void bit_or(std::span<char> into, std::string_view from) noexcept {
  assert(into.size() == from.size());
  detail::best_kernels().bit_or(reinterpret_cast<unsigned char*>(into.data()), from.data(), into.size());
}

inline std::size_t count_nonzero(counters_view values) noexcept {
  return detail::best_kernels().count_nonzero(values.bytes().data(), values.size());
}

/// "avx512", "avx2", "neon" or "portable".
inline std::string_view instruction_set() noexcept { return detail::best_kernels().name; }

}  // namespace counters

namespace detail {

/// One saturating addition. Returns whether the sum was stopped.
constexpr bool add_count(std::uint64_t& sum, std::uint64_t count) noexcept {
  const bool saturated = count > largest_count - sum;
  sum = saturated ? largest_count : sum + count;
  return saturated;
}

}  // namespace detail
}  // namespace covkit
