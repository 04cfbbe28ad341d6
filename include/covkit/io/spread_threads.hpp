// An executor for programs whose whole job lasts a few hundredths of a second.
#pragma once

#include <functional>
#include <thread>
#include <utility>

#ifdef __linux__
#include <sched.h>
#endif

#include <covkit/core/detail/thread.hpp>
#include <covkit/core/executor.hpp>

namespace covkit {

/// Gives each job a new thread, which first steps off its creator's processor. Linux in a virtual machine may
/// otherwise leave both on one processor for ten milliseconds and more. To do so, the new thread changes its own CPU
/// affinity and at once restores it. Nothing else in covkit touches affinity.
inline executor spread_threads() {
  return [](std::function<void()> job) {
#if defined(__linux__) && defined(CPU_CLR)
    detail::optional_thread([creator = sched_getcpu(), job = std::move(job)] {
      cpu_set_t allowed;
      if (creator >= 0 && sched_getcpu() == creator && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cpu_set_t others = allowed;
        CPU_CLR(static_cast<unsigned>(creator), &others);
        if (sched_setaffinity(0, sizeof others, &others) == 0) sched_setaffinity(0, sizeof allowed, &allowed);
      }
      job();
    }).detach();
    std::this_thread::yield();  // The thread must run to move.
#else
    detail::optional_thread(std::move(job)).detach();
#endif
  };
}

}  // namespace covkit
