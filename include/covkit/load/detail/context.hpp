// What every kind of input shares while load() runs: the path rules, a partial result per thread,
// warnings, progress, and the rule that a failed input adds nothing.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/merge.hpp>
#include <covkit/load/detail/inputs.hpp>
#include <covkit/load/options.hpp>

namespace covkit::detail {

/// Exclusion markers apply to compiler output, and not to what a tool has already reported.
enum class origin : bool { report, compiler };

/// One thread's copy of the rules for source paths.
class path_rules {
 public:
  explicit path_rules(const load_options& options)
      : options_(options), mapper_(options.map), include_(options.include), exclude_(options.exclude) {}

  /// The path in the result, or nothing if the file is not wanted.
  std::optional<std::string> operator()(std::string_view recorded) {
    saw_path_ = true;
    std::string path = mapper_(recorded);
    if (options_.rename) path = fold_path(options_.rename(path));
    const bool included = include_.empty() || include_.matches(path);
    if (exclude_.matches(path) || !included || (options_.keep && !options_.keep(path))) return std::nullopt;
    return path;
  }

  bool saw_path() const noexcept { return saw_path_; }

  void take_uses_of(const path_rules& twin) {
    saw_path_ |= twin.saw_path_;
    include_.take_uses_of(twin.include_);
    exclude_.take_uses_of(twin.exclude_);
  }

  void warn_unused() const {
    include_.warn_unused(options_.on_warning);
    exclude_.warn_unused(options_.on_warning);
  }

 private:
  const load_options& options_;
  path_mapper mapper_;
  pattern_list include_;
  pattern_list exclude_;
  bool saw_path_ = false;
};

struct partial_result {
  merger reported;
  merger compiled;

  explicit partial_result(const warning_handler& on_warning) : reported(on_warning), compiled(on_warning) {}

  result<void> absorb(partial_result& other) {
    COVKIT_TRY(reported.absorb(other.reported));
    return compiled.absorb(other.compiled);
  }
};

class load_context;

/// One piece of work on one thread. Paths given to it are as recorded, and already folded.
class load_task {
 public:
  load_task(load_context& context, std::size_t worker, std::uint64_t rank, path_rules& rules, partial_result& into)
      : context_(context), worker_(worker), rank_(rank), rules_(rules), into_(into) {}

  const load_options& options() const noexcept;
  /// Below load_context::threads(), for scratch space that a thread reuses.
  std::size_t worker() const noexcept { return worker_; }
  /// Options for a reader of the named input.
  read_options reading(std::string name) const;
  /// Moves the progress bar within a long task.
  void reached(std::uint64_t done, std::uint64_t total);
  void finished() { reached(1, 1); }

  /// The path in the result, or nothing if the file can be skipped.
  std::optional<std::string> place(std::string_view path) { return rules_(path); }
  bool wants(std::string_view path) { return place(path).has_value(); }

  /// Drops the record unless it is wanted.
  result<void> put(file_view file, origin from) {
    const std::optional<std::string> path = file.empty() ? std::nullopt : place(file.path);
    if (!path) return {};
    file.path = *path;
    return put_placed(file, from);
  }

  /// For a record whose path came from place().
  result<void> put_placed(const file_view& file, origin from) {
    return (from == origin::compiler ? into_.compiled : into_.reported).put(file);
  }

  template <reader<file_view> Reader>
  result<void> read(Reader&& records, origin from) {
    auto placed = records | adaptor<std::reference_wrapper<path_rules>>{rules_};
    return feed(placed, from == origin::compiler ? into_.compiled : into_.reported);
  }

 private:
  load_context& context_;
  std::size_t worker_;
  std::uint64_t rank_;
  path_rules& rules_;
  partial_result& into_;
  std::uint64_t steps_reported_ = 0;
};

class load_context {
 public:
  using task_body = std::function<result<void>(std::size_t index, load_task& task)>;

  explicit load_context(const load_options& options) : options_(options), threads_(thread_count(options.threads)) {
    for (std::size_t i = 0; i < threads_; ++i) workers_.emplace_back(options, warnings_.handler(last_rank));
  }

  const load_options& options() const noexcept { return options_; }
  std::size_t threads() const noexcept { return threads_; }
  /// For warnings outside a task.
  warning_handler on_warning() { return warnings_.handler(next_rank_); }

  /// Runs tasks in parallel and gives the error of the first that fails. With keep_going a failed
  /// task adds nothing and is listed instead.
  result<void> run(std::string_view stage, std::size_t count, const task_body& body) {
    progress_ = {stage, 0, count * steps_per_task};
    std::vector<std::pair<std::size_t, error>> skipped;
    std::optional<error> failure;
    std::atomic<std::size_t> first_failed{count};
    parallel_for(count, threads_, [&](std::size_t index, std::size_t worker) {
      if (index > first_failed) return;
      worker_state& state = workers_[worker];
      std::optional<partial_result> staged;
      if (options_.keep_going) staged.emplace(warnings_.handler(last_rank));
      load_task task(*this, worker, next_rank_ + index, state.rules, staged ? *staged : state.sum);
      result<void> outcome = body(index, task);
      task.finished();
      const bool skip = staged && !outcome;
      // A conflict between two inputs is no fault of either, so it is never skipped.
      if (staged && outcome) outcome = state.sum.absorb(*staged);
      if (outcome) return;
      const std::lock_guard lock(mutex_);
      if (skip) {
        skipped.emplace_back(index, outcome.error());
      } else if (index < first_failed) {
        first_failed = index;
        failure = outcome.error();
      }
    });
    next_rank_ += count;
    std::sort(skipped.begin(), skipped.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    for (const auto& each : skipped) skipped_.push_back(each.second);
    if (failure) return *failure;
    return {};
  }

  /// For a bad input found outside a task: lists it with keep_going, and otherwise gives the error back.
  result<void> skip(const error& cause) {
    if (!options_.keep_going) return cause;
    skipped_.push_back(cause);
    return {};
  }

  /// Joins what the threads hold. Call it after the last task that puts records.
  result<coverage> join(merger partial_result::* kind) {
    std::vector<merger*> parts;
    for (worker_state& worker : workers_) {
      workers_[0].rules.take_uses_of(worker.rules);
      parts.push_back(&(worker.sum.*kind));
    }
    return merger_access::take_all(parts, threads_);
  }

  /// Complete after join().
  const path_rules& rules() const noexcept { return workers_[0].rules; }

  void flush_warnings() {
    for (const error& cause : skipped_)
      warn(options_.on_warning, warning_kind::skipped, cause.message + "; skipped", cause.where);
    skipped_.clear();
    warnings_.flush(options_.on_warning);
  }

 private:
  friend class load_task;
  static constexpr std::uint64_t steps_per_task = 1000;
  static constexpr std::uint64_t last_rank = largest_count;

  struct worker_state {
    worker_state(const load_options& options, const warning_handler& on_warning) : rules(options), sum(on_warning) {}
    path_rules rules;
    partial_result sum;
  };

  void advance(std::uint64_t steps) {
    if (!options_.on_progress || steps == 0) return;
    const std::lock_guard lock(mutex_);
    progress_.done += steps;
    options_.on_progress(progress_);
  }

  const load_options& options_;
  std::size_t threads_;
  warning_log warnings_;
  std::deque<worker_state> workers_;
  std::vector<error> skipped_;
  std::uint64_t next_rank_ = 0;
  std::mutex mutex_;
  progress progress_;
};

inline const load_options& load_task::options() const noexcept { return context_.options(); }

inline read_options load_task::reading(std::string name) const {
  return {std::move(name), context_.warnings_.handler(rank_), options().limits};
}

inline void load_task::reached(std::uint64_t done, std::uint64_t total) {
  const std::uint64_t steps = std::max(steps_reported_, done * load_context::steps_per_task / total);
  context_.advance(steps - std::exchange(steps_reported_, steps));
}

}  // namespace covkit::detail
