// Passes blocks on from a second thread, so that a writer formats the next while the system copies the last.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include <covkit/core/detail/helpers.hpp>
#include <covkit/core/output.hpp>

namespace covkit::detail {

/// A failure shows in a later write(), or in finish(). Nothing is sent after it. The output must not throw.
class write_behind {
 public:
  explicit write_behind(output_ref out, executor run_on = {}) : out_(out), helper_(std::move(run_on)) {}
  write_behind(const write_behind&) = delete;
  write_behind& operator=(const write_behind&) = delete;
  ~write_behind() { dismiss_helper(); }

  result<void> write(std::string_view bytes) {
    // Most outputs are one block, which is not worth a thread.
    if (++blocks_seen_ == 2) helper_.offer([this, writer = std::this_thread::get_id()] { send_blocks(writer); });
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return queued_ - sent_ < depth; });
    COVKIT_TRY(status_);
    if (!helped_) return status_ = out_.write(bytes);
    lock.unlock();
    blocks_[queued_ % depth] = bytes;
    lock.lock();
    ++queued_;
    changed_.notify_one();
    return {};
  }

  result<void> finish() {
    dismiss_helper();
    helper_.finish();
    return status_;
  }

 private:
  static constexpr std::size_t depth = 4;

  void dismiss_helper() noexcept {
    const std::lock_guard lock(mutex_);
    finished_ = true;
    changed_.notify_one();
  }

  void send_blocks(std::thread::id writer) {
    // An executor that runs the job at once, on the writer's own thread, is no help.
    if (std::this_thread::get_id() == writer) return;
    std::unique_lock lock(mutex_);
    helped_ = true;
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
  std::size_t blocks_seen_ = 0;
  std::size_t queued_ = 0;
  std::size_t sent_ = 0;
  bool helped_ = false;
  bool finished_ = false;
  result<void> status_;
  std::mutex mutex_;
  std::condition_variable changed_;
  helpers helper_;  // Last, so that the helper has ended before the members that it uses go.
};

}  // namespace covkit::detail
