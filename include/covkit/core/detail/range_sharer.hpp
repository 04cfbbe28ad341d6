// Shares a range of indexes among threads in a few long runs, for work whose results are costly to join.
//
// A thread with nothing to do takes the back half of the longest run that is left. So the threads end together,
// however uneven the work is. Safe to call from several threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <mutex>

namespace covkit::detail {

template <class Result>
class range_sharer {
 public:
  struct run {
    std::size_t first = 0;
    /// Its thread has claimed the indexes below this.
    std::size_t claimed = 0;
    std::size_t end = 0;
    Result result = {};
  };

  /// No run is split into halves of less than `step`, which is above 0.
  range_sharer(std::size_t count, std::size_t step) noexcept : count_(count), step_(step) {}

  /// Null if what is left is not worth sharing. The first call always gives a run.
  run* take() {
    const std::lock_guard lock(mutex_);
    if (runs_.empty()) return &runs_.emplace_back(run{0, 0, count_});
    const auto left = [](const run& each) { return each.end - each.claimed; };
    const auto longest =
        std::max_element(runs_.begin(), runs_.end(), [&](const run& a, const run& b) { return left(a) < left(b); });
    const std::size_t half = left(*longest) / 2;
    if (half < step_) return nullptr;
    longest->end -= half;
    return &*runs_.insert(std::next(longest), run{longest->end, longest->end, longest->end + half});
  }

  /// Claims the run's next indexes, and gives their end. Once the run is used up, that stays the same.
  std::size_t claim(run& own) {
    const std::lock_guard lock(mutex_);
    return own.claimed = std::min(own.claimed + step_, own.end);
  }

  /// In the order of their indexes. For use when the threads have ended.
  std::list<run>& runs() noexcept { return runs_; }

 private:
  std::size_t count_;
  std::size_t step_;
  std::mutex mutex_;
  std::list<run> runs_;
};

}  // namespace covkit::detail
