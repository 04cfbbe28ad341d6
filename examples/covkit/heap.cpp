#include "heap.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace cli {

// Most jobs last a few hundredths of a second, in which page faults on fresh memory count.
// So the heap starts with one stretch of huge pages, keeps what is freed, and is shared by pairs of threads.
void tune_heap() {
#ifdef __GLIBC__
  constexpr int stretch = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, stretch / 8);
  mallopt(M_TRIM_THRESHOLD, 2 * stretch);
  mallopt(M_TOP_PAD, stretch);
  mallopt(M_ARENA_MAX, static_cast<int>(std::max(1U, std::thread::hardware_concurrency() / 2)));

  // Growing the heap writes behind this block, and a huge page cannot go where a small one is. So it is no larger.
  constexpr std::size_t first_heap = 132 << 10;
  void* const start = sbrk(0);
  void* volatile const too_large_to_fit = std::malloc(first_heap);
  std::free(too_large_to_fit);
  if (sbrk(0) == start) return;
  madvise(start, stretch, MADV_HUGEPAGE);
  // A huge page starts at a multiple of its size, and what lies before the first is passed over.
  constexpr std::uintptr_t huge_page = 2 << 20;
  [[maybe_unused]] static void* volatile const passed_over =
      std::malloc(huge_page - reinterpret_cast<std::uintptr_t>(start) % huge_page);
#endif
}

}  // namespace cli
