// Starts a thread beside its creator. Linux in a virtual machine may leave a new thread on its creator's
// processor for ten milliseconds and more, which is the whole length of many jobs here.
#pragma once

#include <functional>
#include <thread>
#include <utility>

#ifdef __linux__
#include <sched.h>
#endif

namespace covkit::detail {

inline std::thread start_thread(std::function<void()> work) {
#if defined(__linux__) && defined(CPU_CLR)
  std::thread thread([creator = sched_getcpu(), work = std::move(work)] {
    cpu_set_t allowed;
    if (creator >= 0 && sched_getcpu() == creator && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
      cpu_set_t others = allowed;
      CPU_CLR(static_cast<unsigned>(creator), &others);
      // One step aside, and the scheduler is free again.
      if (sched_setaffinity(0, sizeof others, &others) == 0) sched_setaffinity(0, sizeof allowed, &allowed);
    }
    work();
  });
  std::this_thread::yield();  // It must run to move.
  return thread;
#else
  return std::thread(std::move(work));
#endif
}

}  // namespace covkit::detail
