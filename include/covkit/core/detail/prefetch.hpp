// Hints for loops that know which memory they will want next.
#pragma once

#include <cstddef>
#include <cstdint>

namespace covkit::detail {

/// How many items early a loop asks for the memory that it will need.
inline constexpr std::size_t prefetch_lead = 12;

/// Starts loading the cache line at `address`, which need not be valid.
inline void prefetch([[maybe_unused]] const void* address) noexcept {
#ifdef __GNUC__
  __builtin_prefetch(address);
  __asm__ volatile("");  // Else GCC takes a function that only prefetches to have no effect, and drops its calls.
#endif
}

/// For a pass over a mapped file in steps of `Bytes`, which is negative for one that goes backward.
/// The processor's own read-ahead stops at the end of each page.
template <std::ptrdiff_t Bytes>
void read_ahead(const char* at) noexcept {
  constexpr std::ptrdiff_t cache_line = 64;
  constexpr std::ptrdiff_t first = Bytes < 0 ? Bytes - 2048 : 2048;
  for (std::ptrdiff_t done = 0; done < (Bytes < 0 ? -Bytes : Bytes); done += cache_line) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the sum may lie outside the text, where no pointer may point
    prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::intptr_t>(at) + first + done));
  }
}

}  // namespace covkit::detail
