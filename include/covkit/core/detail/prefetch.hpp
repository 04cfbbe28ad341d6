// A hint for loops that jump about in memory, but know where they will jump next.
#pragma once

namespace covkit::detail {

/// Starts loading the cache line at `address`, which need not be valid.
inline void prefetch([[maybe_unused]] const void* address) noexcept {
#ifdef __GNUC__
  __builtin_prefetch(address);
  __asm__ volatile("");  // Else GCC takes a function that only prefetches to have no effect, and drops its calls.
#endif
}

}  // namespace covkit::detail
