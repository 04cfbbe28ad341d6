// What every format shares while load() runs: the rules for paths, the sums, and the rule that a skipped input adds
// nothing.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/stream.hpp>
#include <covkit/load/detail/batch.hpp>
#include <covkit/load/detail/input_scope.hpp>
#include <covkit/load/detail/load_extras.hpp>
#include <covkit/load/detail/path_rules.hpp>
#include <covkit/load/detail/shared_sum.hpp>
#include <covkit/model/detail/next_if.hpp>

namespace covkit::detail {

/// Exclusion markers apply to compiler output, and not to what a tool has already reported.
enum class origin : bool { report, compiler };

class load_context;
using extras_maker = std::unique_ptr<load_extras> (*)(load_context&);

class load_context : public batch {
 public:
  using task_body = function_ref<result<void>(std::size_t index, load_task& task)>;

  load_context(const load_options& options, extras_maker start_extras)
      : batch(batch_options(options), steps_per_task),
        options_(options),
        tree_(options.root),
        rules_(options, tree_.root()),
        extras_(start_extras != nullptr ? start_extras(*this) : nullptr),
        reported_(on_shared_warning()),
        compiled_(on_shared_warning()) {}

  const load_options& options() const noexcept { return options_; }
  const crew& workers() const noexcept { return batch::options().workers; }
  source_tree& tree() noexcept { return tree_; }
  const path_rules& rules() const noexcept { return rules_; }
  /// Null if no row of the table brings them.
  load_extras* extras() const noexcept { return extras_.get(); }
  shared_sum& sum(origin from) noexcept { return from == origin::compiler ? compiled_ : reported_; }

  /// The named folders in which the search found nothing. See input_finder::empty_folders().
  std::vector<input_entry>* empty_folders = nullptr;

  /// Whether any good input named a source file, wanted or not.
  bool saw_path() const noexcept { return saw_path_; }

  /// Whether test names go into the per-test index, and not onto the records.
  bool indexes_tests() const noexcept { return indexes_tests_ && options_.test_names; }
  void start_indexing() noexcept { indexes_tests_ = true; }

  /// The result has these tests, whether they ran anything or not.
  void add_tests(const shared_roster& tests) {
    if (options_.test_names) extras_->add_tests(tests);
  }
  /// For a test whose data is missing or was skipped. Nothing then shows that a change cannot affect it.
  void note_incomplete(std::string_view test) {
    if (indexes_tests() && !test.empty()) extras_->add_incomplete(test);
  }
  shared_roster all_tests() const { return extras_->all_tests(); }

  /// As batch::run(). With keep_going, a task that fails adds nothing.
  result<void> run(std::string_view stage, std::size_t count, task_body body, std::size_t most_threads = any_number);

  void warn_of_newer_sources() {
    if (newer_sources_.empty()) return;
    const auto& [source, built] = *newer_sources_.begin();
    on_warning()({warning_kind::newer_source,
                  concat("this source is newer than ", built, ", so its counts may stand on the wrong lines"),
                  {source},
                  newer_sources_.size()});
  }

 private:
  friend class load_task;
  static constexpr std::uint64_t steps_per_task = 1000;

  void check_age(const source_file& source, const input_scope& input) {
    // Some file systems keep times to two seconds, and a copied tree gets its times in any order.
    constexpr std::chrono::seconds slack(2);
    if (!source.modified || !input.built || *source.modified <= *input.built + slack) return;
    const std::lock_guard lock(mutex_);
    std::string& built = newer_sources_[source.path];
    if (built.empty() || input.name < built) built = input.name;
  }

  const load_options& options_;
  source_tree tree_;
  path_rules rules_;
  std::unique_ptr<load_extras> extras_;
  shared_sum reported_;
  shared_sum compiled_;
  std::atomic<bool> saw_path_{false};
  bool indexes_tests_ = options_.index_tests || !options_.per_test.empty();
  std::mutex mutex_;
  /// Each with the notes or binary that is older.
  std::map<std::string, std::string> newer_sources_;
};

/// One piece of work on one thread. Paths given to it are as recorded, and already folded.
class load_task {
 public:
  load_task(load_context& context, batch_task& task) : context_(context), task_(task) {}

  load_context& context() const noexcept { return context_; }
  const load_options& options() const noexcept { return context_.options(); }
  std::size_t worker() const noexcept { return task_.worker(); }
  void reached(std::uint64_t done, std::uint64_t total) {
    if (!is_survey()) task_.reached(done, total);
  }
  result<void> skip(const error& cause) { return task_.skip(cause); }
  /// From here on a failure is no fault of one input, so keep_going does not pass over it.
  void insist() noexcept { task_.insist(); }

  /// Options for a reader of the named input.
  read_options reading(std::string name) const {
    read_options usual = task_.reading(std::move(name));
    if (is_survey()) usual.on_warning = [](const warning&) {};
    return usual;
  }

  /// Says which input the following records are from. Several tasks may share a scope, once it is filled in.
  void enter(std::shared_ptr<input_scope> input) noexcept { scope_ = std::move(input); }
  input_scope& enter(const input_entry& from) { return *(scope_ = std::make_shared<input_scope>(from)); }
  const std::shared_ptr<input_scope>& scope() const noexcept { return scope_; }

  /// Whether this task only lists paths, and so wants none.
  bool is_survey() const noexcept { return listing_ != nullptr; }

  /// The file that a path stands for, or null if it can be skipped.
  const source_file* place(std::string_view recorded) {
    if (is_survey()) listing_->insert(std::string(recorded));
    if (is_survey() || options().stop.stop_requested()) return nullptr;
    saw_path_ = true;
    std::string path = scope_->base_folder.empty() ? std::string(recorded) : join_path(scope_->base_folder, recorded);
    std::optional<std::string> moved = context_.rules_.move(path);
    const source_file& file =
        moved ? context_.tree_.find(std::move(*moved))
              : scope_->locate(std::move(path), context_.tree_, [this] { return survey(); }, on_warning_);
    return context_.rules_.wants(file) ? &file : nullptr;
  }
  bool wants(std::string_view recorded) { return place(recorded) != nullptr; }

  /// Drops the record unless it is wanted.
  result<void> put(const file_view& file, origin from) {
    const source_file* const source = file.empty() ? nullptr : place(file.path);
    return source == nullptr ? context_.check_stop() : put(file, *source, from);
  }

  result<void> put(file_view file, const source_file& source, origin from) {
    if (options().markers || options().shows_source) context_.check_age(source, *scope_);
    file.path = source.path;
    return put_placed(file, from);
  }

  /// For a record whose path came from place().
  result<void> put_placed(file_view file, origin from) {
    if (!scope_->test_name.empty()) file.test_name = scope_->test_name;
    if (!options().test_names || !file.test_name.empty() || context_.extras() == nullptr) file.tests = nullptr;
    if (!options().test_names) file.test_name = {};
    if (context_.indexes_tests() && !file.test_name.empty()) file.tests = index_of(std::exchange(file.test_name, {}));
    if (file.tests != nullptr && (tests_.empty() || tests_.back() != file.tests->table->roster())) {
      tests_.push_back(file.tests->table->roster());
    }
    if (!options().keep_going) return context_.sum(from).put(file);
    return staged(from).put(file, on_shared_warning_);
  }

  template <reader<file_view> Reader>
  result<void> read(Reader&& records, origin from) {
    const source_file* source = nullptr;
    const auto wanted = [&](std::string_view recorded) { return (source = place(recorded)) != nullptr; };
    for (;;) {
      COVKIT_ASSIGN(const file_view* file, next_if(records, wanted));
      if (file == nullptr) return {};
      COVKIT_TRY(put(*file, *source, from));
    }
  }

 private:
  friend class load_context;

  /// Sorted, and each once.
  std::vector<std::string> survey() {
    std::set<std::string> paths;
    load_task lister(context_, task_);
    lister.listing_ = &paths;
    if (scope_->survey) scope_->survey(lister);
    return {paths.begin(), paths.end()};
  }

  const tested_points* index_of(std::string_view test) {
    if (!one_test_.table || one_test_.table->roster()->names.front() != test)
      one_test_ = context_.extras()->all_of(test);
    return &one_test_;
  }

  merged_files& staged(origin from) noexcept { return staged_[from == origin::compiler ? 1 : 0]; }

  result<void> commit() {
    for (const shared_roster& each : tests_) context_.add_tests(each);
    if (saw_path_) context_.saw_path_ = true;
    task_.insist();  // A conflict between two inputs is no fault of either.
    for (const origin from : {origin::report, origin::compiler}) {
      if (staged(from).empty()) continue;
      const coverage part = std::move(staged(from)).take({}, on_shared_warning_);
      for (const file_view& file : part.files()) COVKIT_TRY(context_.sum(from).put(file));
    }
    return {};
  }

  load_context& context_;
  batch_task& task_;
  warning_handler on_warning_ = task_.reading({}).on_warning;
  warning_handler on_shared_warning_ = context_.on_shared_warning();
  std::shared_ptr<input_scope> scope_ = std::make_shared<input_scope>();
  std::set<std::string>* listing_ = nullptr;
  bool saw_path_ = false;
  std::vector<shared_roster> tests_;
  tested_points one_test_;
  /// With keep_going, the records wait here until the task has succeeded.
  merged_files staged_[2];
};

inline result<void> load_context::run(std::string_view stage, std::size_t count, task_body body,
                                      std::size_t most_threads) {
  const auto committed = [&](std::size_t index, batch_task& step) -> result<void> {
    load_task task(*this, step);
    const result<void> outcome = body(index, task);
    if (!outcome) note_incomplete(task.scope()->test_name);
    COVKIT_TRY(outcome);
    return task.commit();
  };
  return batch::run(stage, count, committed, most_threads);
}

}  // namespace covkit::detail
