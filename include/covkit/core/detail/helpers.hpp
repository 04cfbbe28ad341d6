// Offers work to other threads: to the caller's executor if there is one, and otherwise to new threads.
//
// Nobody may take the offer, so the thread that makes it must be able to do all of the work by itself.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <utility>

#include <covkit/core/detail/thread.hpp>
#include <covkit/core/executor.hpp>

namespace covkit::detail {

/// Runs `work` and returns what it threw, if anything.
template <class Work>
std::exception_ptr exception_of(const Work& work) noexcept {
#ifdef __cpp_exceptions
  try {
    work();
  } catch (...) {
    return std::current_exception();
  }
#else
  work();
#endif
  return nullptr;
}

class helpers {
 public:
  explicit helpers(executor run_on) : run_on_(std::move(run_on)) {}
  helpers(const helpers&) = delete;
  helpers& operator=(const helpers&) = delete;
  ~helpers() { close(); }

  /// What `work` refers to must live until finish() or the destructor.
  void offer(std::function<void()> work) {
    std::function<void()> job = [state = state_, work = std::move(work)] { state->run(work); };
    if (run_on_) {
      run_on_(std::move(job));
    } else {
      threads_.emplace_back(std::move(job));
    }
  }

  /// Withdraws the offers that nobody took, waits for the others, and throws what the first of them threw.
  void finish() {
    close();
    if (state_->thrown) std::rethrow_exception(std::exchange(state_->thrown, nullptr));
  }

 private:
  /// Shared with the jobs, since an executor may keep one for longer than this object lives.
  struct shared_state {
    std::mutex mutex;
    std::condition_variable idle;
    std::size_t running = 0;
    bool closed = false;
    std::exception_ptr thrown;

    void run(const std::function<void()>& work) noexcept {
      std::unique_lock lock(mutex);
      if (closed) return;
      ++running;
      lock.unlock();
      std::exception_ptr failure = exception_of(work);
      lock.lock();
      if (!thrown) std::swap(thrown, failure);
      if (--running == 0) idle.notify_all();
    }
  };

  void close() noexcept {
    std::unique_lock lock(state_->mutex);
    state_->closed = true;
    state_->idle.wait(lock, [this] { return state_->running == 0; });
    lock.unlock();
    threads_.clear();
  }

  executor run_on_;
  std::shared_ptr<shared_state> state_ = std::make_shared<shared_state>();
  std::list<optional_thread> threads_;
};

}  // namespace covkit::detail
