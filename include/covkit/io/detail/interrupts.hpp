// Holds back the signals that would end the program, while temporary files have names.
//
// This needs no handler and no global list of files. It works on the calling thread and on those that it starts
// meanwhile. A signal that the program handles, ignores or already blocks is left alone.
#pragma once

#ifndef _WIN32
#include <algorithm>
#include <array>
#include <csignal>

#include <pthread.h>
#endif

namespace covkit::detail {

class interrupt_hold {
 public:
  interrupt_hold(const interrupt_hold&) = delete;
  interrupt_hold& operator=(const interrupt_hold&) = delete;

#ifdef _WIN32
  interrupt_hold() noexcept {}
  ~interrupt_hold() {}
  static bool interrupted() noexcept { return false; }
#else
  interrupt_hold() noexcept {
    sigemptyset(&held_);
    for (const int number : endings) {
      struct sigaction action = {};
      if (::sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) sigaddset(&held_, number);
    }
    ::pthread_sigmask(SIG_BLOCK, &held_, &before_);
  }

  /// A signal that came meanwhile takes effect here.
  ~interrupt_hold() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  /// Whether the program will end with this hold, so that long work should be given up. Any thread may ask.
  bool interrupted() const noexcept {
    sigset_t pending;
    return ::sigpending(&pending) == 0 && std::any_of(endings.begin(), endings.end(), [&](int number) {
             return sigismember(&pending, number) == 1 && sigismember(&held_, number) == 1 &&
                    sigismember(&before_, number) == 0;
           });
  }

 private:
  static constexpr std::array<int, 4> endings{SIGINT, SIGTERM, SIGHUP, SIGXFSZ};

  sigset_t held_;
  sigset_t before_;
#endif
};

}  // namespace covkit::detail
