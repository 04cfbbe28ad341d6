// The one runner behind load(), load_profile(), gcov::merge_data() and load_call_graph(): parallel tasks with their
// warnings, progress, skipping and cancelling.
//
// The outcome does not depend on the threads. The error is that of the first task that fails, and warnings are
// folded in the order of the tasks.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/core/detail/warning_log.hpp>
#include <covkit/io/input_file.hpp>

namespace covkit::detail {

/// What the options of all four functions have in common, under the same names.
struct batch_options {
  template <class Options>
  explicit batch_options(const Options& from)
      : workers(from.threads, from.executor),
        stop(from.stop),
        keep_going(from.keep_going),
        limits(from.limits),
        on_warning(from.on_warning),
        on_progress(from.on_progress) {}

  crew workers;
  std::stop_token stop;
  bool keep_going;
  covkit::limits limits;
  warning_handler on_warning;
  progress_handler on_progress;
};

class batch;

/// One piece of work on one thread.
class batch_task {
 public:
  batch_task(batch& owner, std::size_t worker, std::uint64_t rank) : batch_(owner), worker_(worker), rank_(rank) {}

  /// Below batch::threads(), for scratch space that a thread reuses.
  std::size_t worker() const noexcept { return worker_; }
  /// Tasks have rising ranks, also from one run() to the next.
  std::uint64_t rank() const noexcept { return rank_; }

  /// Options for a reader of the named input.
  read_options reading(std::string name) const;

  /// Moves the progress bar within a long task.
  void reached(std::uint64_t done, std::uint64_t total);

  /// For one bad file among several of this task: lists it with keep_going, and otherwise gives the error back.
  result<void> skip(const error& cause);

  /// From here on a failure is no fault of an input, so keep_going does not pass over it.
  void insist() noexcept { insists_ = true; }

 private:
  friend class batch;

  batch& batch_;
  std::size_t worker_;
  std::uint64_t rank_;
  std::uint64_t steps_reported_ = 0;
  bool insists_ = false;
};

class batch {
 public:
  using task_body = function_ref<result<void>(std::size_t index, batch_task& task)>;

  static constexpr std::size_t any_number = ~std::size_t{0};

  /// Progress counts `steps_per_task` for each task.
  explicit batch(batch_options options, std::uint64_t steps_per_task = 1)
      : options_(std::move(options)), steps_per_task_(steps_per_task) {}

  const batch_options& options() const noexcept { return options_; }
  std::size_t threads() const noexcept { return options_.workers.threads; }

  /// For warnings outside a task.
  warning_handler on_warning() { return warnings_.handler(next_rank_); }
  /// For warnings that any task may cause, such as those of a shared sum.
  warning_handler on_shared_warning() { return warnings_.handler(last_rank); }

  result<void> check_stop() const {
    if (options_.stop.stop_requested()) return error{error_code::cancelled, "cancelled"};
    return {};
  }

  /// Runs tasks in parallel. With keep_going, those that fail are listed instead.
  result<void> run(std::string_view stage, std::size_t count, task_body body, std::size_t most_threads = any_number) {
    progress_ = {stage, 0, count * steps_per_task_};
    std::optional<error> failure;
    std::atomic<std::size_t> first_failed{count};
    const std::uint64_t first_rank = std::exchange(next_rank_, next_rank_ + count);
    parallel_for(count, options_.workers.at_most(most_threads), [&](std::size_t index, std::size_t worker) {
      if (index > first_failed || options_.stop.stop_requested()) return;
      batch_task task(*this, worker, first_rank + index);
      result<void> outcome = body(index, task);
      task.reached(1, 1);
      if (!outcome && !task.insists_) outcome = task.skip(outcome.error());
      if (outcome) return;
      const std::lock_guard lock(mutex_);
      if (index > first_failed) return;
      first_failed = index;
      failure = outcome.error();
    });
    COVKIT_TRY(check_stop());
    if (failure) return *failure;
    return {};
  }

  /// For a bad input found outside a task: lists it with keep_going, and otherwise gives the error back.
  result<void> skip(const error& cause) { return skip(cause, next_rank_); }

  /// For when nothing good is left: the first skipped input is then the error, and otherwise `nothing` is.
  error first_skipped_or(error nothing) {
    if (skipped_.empty()) return nothing;
    sort_skipped();
    error first = std::move(skipped_.front().cause);
    skipped_.erase(skipped_.begin());
    return first;
  }

  /// Hands the warnings to the caller, and gives `outcome` back unless the work was cancelled.
  template <class T>
  result<T> finish(result<T> outcome) {
    COVKIT_TRY(check_stop());
    sort_skipped();
    for (const auto& [rank, cause] : skipped_) {
      warn(options_.on_warning, warning_kind::skipped, cause.message + "; skipped", cause.where);
    }
    skipped_.clear();
    warnings_.flush(options_.on_warning);
    return outcome;
  }

 private:
  friend class batch_task;
  static constexpr std::uint64_t last_rank = ~std::uint64_t{0};

  struct skipped_input {
    std::uint64_t rank;
    error cause;
  };

  void sort_skipped() {
    sort_by(skipped_, [](const skipped_input& a, const skipped_input& b) { return a.rank < b.rank; });
  }

  result<void> skip(const error& cause, std::uint64_t rank) {
    if (!options_.keep_going || cause.code == error_code::cancelled) return cause;
    const std::lock_guard lock(mutex_);
    skipped_.push_back({rank, cause});
    return {};
  }

  void advance(std::uint64_t steps) {
    if (!options_.on_progress || steps == 0) return;
    const std::lock_guard lock(mutex_);
    progress_.done += steps;
    options_.on_progress(progress_);
  }

  batch_options options_;
  std::uint64_t steps_per_task_;
  warning_log warnings_;
  std::vector<skipped_input> skipped_;
  std::uint64_t next_rank_ = 0;
  std::mutex mutex_;
  progress progress_;
};

inline read_options batch_task::reading(std::string name) const {
  return {std::move(name), batch_.warnings_.handler(rank_), batch_.options_.limits};
}

inline void batch_task::reached(std::uint64_t done, std::uint64_t total) {
  const std::uint64_t steps = std::max(steps_reported_, done * batch_.steps_per_task_ / total);
  batch_.advance(steps - std::exchange(steps_reported_, steps));
}

inline result<void> batch_task::skip(const error& cause) { return batch_.skip(cause, rank_); }

}  // namespace covkit::detail
