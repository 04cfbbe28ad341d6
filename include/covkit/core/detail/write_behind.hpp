// Passes blocks on from a thread of its own, so that a writer formats the next while the system copies the last.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include <covkit/core/detail/thread_start.hpp>
#include <covkit/core/output.hpp>

namespace covkit::detail {

/// A failure shows in a later write(), or in finish(). Nothing is sent after it.
class write_behind {
 public:
  explicit write_behind(output_ref out) noexcept : out_(out) {}
  write_behind(const write_behind&) = delete;
  write_behind& operator=(const write_behind&) = delete;
  ~write_behind() { static_cast<void>(finish()); }

  result<void> write(std::string_view bytes) {
    // Most outputs are one block, which is not worth a thread.
    if (!std::exchange(begun_, true)) return status_ = out_.write(bytes);
    if (!helper_.joinable()) helper_ = start_thread([this] { send_blocks(); });
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return queued_ - sent_ < depth; });
    COVKIT_TRY(status_);
    lock.unlock();
    blocks_[queued_ % depth] = bytes;
    lock.lock();
    ++queued_;
    changed_.notify_one();
    return {};
  }

  result<void> finish() {
    if (!helper_.joinable()) return status_;
    std::unique_lock lock(mutex_);
    finished_ = true;
    lock.unlock();
    changed_.notify_one();
    helper_.join();
    return status_;
  }

 private:
  static constexpr std::size_t depth = 4;

  void send_blocks() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [this] { return sent_ != queued_ || finished_; });
      if (sent_ == queued_) return;
      if (status_) {
        lock.unlock();
        result<void> written = out_.write(blocks_[sent_ % depth]);
        lock.lock();
        status_ = std::move(written);
      }
      ++sent_;
      changed_.notify_one();
    }
  }

  output_ref out_;
  std::string blocks_[depth];
  std::size_t queued_ = 0;
  std::size_t sent_ = 0;
  bool begun_ = false;
  bool finished_ = false;
  result<void> status_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::thread helper_;
};

}  // namespace covkit::detail
