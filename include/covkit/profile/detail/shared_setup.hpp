// Pieces of work that are each done once, and one at a time, for several threads that need them. Those that arrive
// while one is under way help with its loops instead of only waiting.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <utility>

#include <covkit/core/detail/helpers.hpp>
#include <covkit/core/result.hpp>

namespace covkit::detail {

class shared_setup {
 public:
  /// Returns once some caller's `work` has succeeded, which sets `done`, or with the error of this caller's. An
  /// exception counts as a failure, so a thread that waits then tries its own.
  result<void> ensure(std::atomic<bool>& done, const std::function<result<void>()>& work) {
    std::unique_lock lock(mutex_);
    while (busy_ && !done) {
      if (!take_step(lock)) changed_.wait(lock);
    }
    if (done) return {};
    busy_ = true;
    lock.unlock();
    result<void> outcome;
    const std::exception_ptr thrown = exception_of([&] { outcome = work(); });
    lock.lock();
    busy_ = false;
    done = outcome && !thrown;
    changed_.notify_all();
    if (thrown) std::rethrow_exception(thrown);
    return outcome;
  }

  /// For use inside `work`: calls `body` for every index below `count`. They are handed out in order.
  /// If a call throws, on any thread, no more are begun, and this throws once the others have ended.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& body) {
    std::unique_lock lock(mutex_);
    body_ = &body;
    next_ = 0;
    count_ = unfinished_ = count;
    changed_.notify_all();
    while (unfinished_ != 0) {
      if (!take_step(lock)) changed_.wait(lock);
    }
    if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
  }

 private:
  bool take_step(std::unique_lock<std::mutex>& lock) {
    if (next_ == count_) return false;
    const std::size_t index = next_++;
    lock.unlock();
    std::exception_ptr thrown = exception_of([&] { (*body_)(index); });
    lock.lock();
    if (thrown && !thrown_) {
      thrown_ = std::move(thrown);
      unfinished_ -= count_ - std::exchange(next_, count_);
    }
    if (--unfinished_ == 0) changed_.notify_all();
    return true;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  bool busy_ = false;
  const std::function<void(std::size_t)>* body_ = nullptr;
  std::size_t next_ = 0;
  std::size_t count_ = 0;
  std::size_t unfinished_ = 0;
  std::exception_ptr thrown_;
};

}  // namespace covkit::detail
