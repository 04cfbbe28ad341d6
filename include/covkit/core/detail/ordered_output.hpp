// An output whose pieces are made on several threads and sent on in their order.
//
// The piece that is due goes straight out, and later ones wait in memory. So one thread writes while the others format.
// The bytes, the warnings and the error are those that one thread would give.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/helpers.hpp>
#include <covkit/core/detail/parallel.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/core/output.hpp>

namespace covkit::detail {

class ordered_output {
 public:
  using piece_maker = function_ref<result<void>(std::size_t index, output_ref into, const warning_handler& on_warning)>;

  ordered_output(output_ref out, warning_handler on_warning) : out_(out), on_warning_(std::move(on_warning)) {}

  result<void> write(std::size_t count, const crew& workers, piece_maker make) && {
    // So many pieces may wait for a slow one, which bounds the memory.
    pieces_.resize(4 * workers.threads);
    parallel_for(count, workers, [&](std::size_t index, std::size_t) {
      const std::exception_ptr thrown = exception_of([&] { add(index, make); });
      if (!thrown) return;
      give_up();
      std::rethrow_exception(thrown);
    });
    return outcome_;
  }

 private:
  struct piece {
    std::vector<std::string> blocks;
    std::vector<warning> warnings;
    result<void> outcome;
    bool ready = false;
  };

  struct piece_output {
    ordered_output& whole;
    std::size_t index;

    result<void> write(std::string_view bytes) const {
      piece& own = whole.at(index);
      if (index != whole.sent_) {
        own.blocks.emplace_back(bytes);
        return {};
      }
      COVKIT_TRY(whole.send_blocks(own));
      return whole.out_.write(bytes);
    }
  };

  piece& at(std::size_t index) noexcept { return pieces_[index % pieces_.size()]; }

  void add(std::size_t index, piece_maker make) {
    std::unique_lock lock(mutex_);
    moved_on_.wait(lock, [&] { return index < sent_ + pieces_.size() || gave_up_; });
    if (gave_up_) return;
    lock.unlock();
    piece& own = at(index);
    piece_output into{*this, index};
    own.outcome = make(index, into, [&own](const warning& note) { own.warnings.push_back(note); });
    lock.lock();
    own.ready = true;
    for (; index == sent_ && at(index).ready && !gave_up_; ++index) {
      lock.unlock();
      outcome_ = send(at(index));
      lock.lock();
      at(index).ready = false;
      gave_up_ |= !outcome_;
      if (!gave_up_) ++sent_;
      moved_on_.notify_all();
    }
  }

  result<void> send(piece& due) {
    for (const warning& note : std::exchange(due.warnings, {})) {
      if (on_warning_) on_warning_(note);
    }
    COVKIT_TRY(due.outcome);
    return send_blocks(due);
  }

  result<void> send_blocks(piece& due) const {
    for (const std::string& block : std::exchange(due.blocks, {})) COVKIT_TRY(out_.write(block));
    return {};
  }

  void give_up() {
    const std::lock_guard lock(mutex_);
    gave_up_ = true;
    moved_on_.notify_all();
  }

  output_ref out_;
  warning_handler on_warning_;
  result<void> outcome_;
  std::vector<piece> pieces_;
  std::mutex mutex_;
  std::condition_variable moved_on_;
  std::atomic<std::size_t> sent_{0};
  bool gave_up_ = false;
};

}  // namespace covkit::detail
