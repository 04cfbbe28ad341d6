// The definition for spread_threads.hpp.
#pragma once

#include <functional>
#include <thread>
#include <utility>

#ifdef __linux__
#include <sched.h>
#endif

#include <covkit/core/detail/thread.hpp>
#include <covkit/io/detail/interrupts.hpp>
#include <covkit/io/spread_threads.hpp>

namespace covkit {

COVKIT_API executor spread_threads() {
  return [](std::function<void()> job) {
    // The thread inherits the hold. It may outlive its work, and must not then take a signal that a commit holds back.
    const detail::interrupt_hold hold;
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
