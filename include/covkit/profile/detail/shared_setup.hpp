// Work that is done once, for several threads that all need it. Those that arrive while it is under
// way help with its loops instead of only waiting.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>

#include <covkit/core/result.hpp>

namespace covkit::detail {

class shared_setup {
 public:
  /// Returns once some caller's `work` has succeeded, or with the error of this caller's.
  result<void> ensure(const std::function<result<void>()>& work) {
    std::unique_lock lock(mutex_);
    while (busy_) {
      if (!take_step(lock)) changed_.wait(lock);
    }
    if (done_) return {};
    busy_ = true;
    lock.unlock();
    result<void> outcome = work();
    lock.lock();
    busy_ = false;
    done_ = static_cast<bool>(outcome);
    changed_.notify_all();
    return outcome;
  }

  /// For use inside `work`: calls `body` for every index below `count`. They are handed out in order.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& body) {
    std::unique_lock lock(mutex_);
    body_ = &body;
    next_ = 0;
    count_ = unfinished_ = count;
    changed_.notify_all();
    while (unfinished_ != 0) {
      if (!take_step(lock)) changed_.wait(lock);
    }
  }

 private:
  bool take_step(std::unique_lock<std::mutex>& lock) {
    if (next_ == count_) return false;
    const std::size_t index = next_++;
    lock.unlock();
    (*body_)(index);
    lock.lock();
    if (--unfinished_ == 0) changed_.notify_all();
    return true;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  bool busy_ = false;
  bool done_ = false;
  const std::function<void(std::size_t)>* body_ = nullptr;
  std::size_t next_ = 0;
  std::size_t count_ = 0;
  std::size_t unfinished_ = 0;
};

}  // namespace covkit::detail
