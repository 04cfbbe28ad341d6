// A thread that the system may refuse. std::thread reports that by throwing, which would end a program that was
// built with -fno-exceptions, so POSIX threads are used where they exist.
#pragma once

#include <functional>
#include <memory>
#include <utility>

#if __has_include(<pthread.h>)
#include <pthread.h>
#else
#include <system_error>
#include <thread>
#endif

namespace covkit::detail {

/// If the system has no thread to give, `work` never runs. The destructor joins.
class optional_thread {
 public:
  optional_thread(const optional_thread&) = delete;
  optional_thread& operator=(const optional_thread&) = delete;

#if __has_include(<pthread.h>)
  explicit optional_thread(std::function<void()> work) {
    auto owned = std::make_unique<std::function<void()>>(std::move(work));
    started_ = pthread_create(&handle_, nullptr, run, owned.get()) == 0;
    if (started_) owned.release();  // NOLINT(bugprone-unused-return-value): the thread owns it now
  }
  ~optional_thread() {
    if (started_) pthread_join(handle_, nullptr);
  }

  void detach() noexcept {
    if (std::exchange(started_, false)) pthread_detach(handle_);
  }

 private:
  static void* run(void* work) {
    const std::unique_ptr<std::function<void()>> owned(static_cast<std::function<void()>*>(work));
    (*owned)();
    return nullptr;
  }

  pthread_t handle_{};
  bool started_ = false;
#else
  explicit optional_thread(std::function<void()> work) {
    try {
      thread_ = std::jthread(std::move(work));
    } catch (const std::system_error&) {
    }
  }

  void detach() noexcept {
    if (thread_.joinable()) thread_.detach();
  }

 private:
  std::jthread thread_;
#endif
};

}  // namespace covkit::detail
