// Finds which tests ran each point of an LLVM program that is prepared already.
//
// Each test is measured by itself, and only the distinct runs of functions are solved. The counts of the result are not
// added up from these: they are those of the summed profiles, which have also given all errors and warnings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <covkit/load/detail/context.hpp>
#include <covkit/load/detail/shared_runs.hpp>
#include <covkit/model/detail/test_groups.hpp>
#include <covkit/model/detail/test_sum.hpp>
#include <covkit/resolve/detail/work.hpp>
#include <covkit/resolve/resolver.hpp>

namespace covkit::detail {

class llvm_tests {
 public:
  using profile_lists = std::map<std::string, std::vector<covmap::lazy_input>>;

  llvm_tests(load_context& context, shared_roster tests) : context_(context), tests_(std::move(tests)) {}

  /// For each source file that is wanted, before run().
  void expect(std::string_view path) { files_.try_emplace(path); }

  result<void> run(const llvm::resolver& program, const profile_lists& profiles, const covmap::runner& usual) {
    test_groups alone(tests_);
    std::vector<std::pair<const profile_lists::value_type*, test_mark>> work;
    for (const auto& each : profiles) work.emplace_back(&each, *alone.join(each.first, work.size()));
    alone.close();
    COVKIT_TRY(context_.run("reading tests", work.size(), [&](std::size_t i, load_task&) -> result<void> {
      const auto& [test, own] = *work[i].first;
      const result<llvm::measurement> counts = covmap::resolver_access::measure(program, own, quiet(usual, test));
      if (!counts || !add(program, *counts, alone.table(), work[i].second)) context_.note_incomplete(test);
      return {};
    }));
    test_table_builder sets(tests_);
    const std::vector<shared_runs::group> groups = waiting_.groups(sets);
    return context_.run("resolving tests", groups.size(), [&](std::size_t i, load_task&) -> result<void> {
      solve(program, groups[i], sets.table());
      return {};
    });
  }

  /// The index for a record of the summed counts. Several threads may ask about different files.
  test_marks marks_for(const file_view& record) const {
    test_table_builder sets(tests_);
    return files_.find(record.path)->second.ran.finish(record, sets);
  }

 private:
  struct file_state {
    std::mutex mutex;
    test_sum ran;
  };

  /// Its steps run on the caller's thread. All that it hears of is said once for the sum, and not for each test.
  covmap::runner quiet(covmap::runner work, std::string_view test) const {
    work.on_warning = [this, test](const warning& note) {
      if (note.kind == warning_kind::empty_input) context_.note_incomplete(test);
    };
    work.run = [this, test, heard = work.on_warning](std::string_view, std::size_t count,
                                                     const covmap::work_step& step) {
      for (std::size_t i = 0; i < count; ++i) {
        if (!step(i, heard)) context_.note_incomplete(test);
      }
      return result<void>();
    };
    return work;
  }

  result<void> add(const llvm::resolver& program, const llvm::measurement& counts, const shared_table& table,
                   test_mark test) {
    const std::optional<covmap::function_runs> runs = covmap::resolver_access::split(counts);
    if (!runs) return mark_points(counts.executed(), table, test);
    std::unique_lock lock(mutex_);
    waiting_.add(*runs, table, test);
    if (!waiting_.is_full()) return {};
    const shared_runs full = std::exchange(waiting_, {});
    lock.unlock();
    test_table_builder sets(tests_);
    for (const shared_runs::group& each : full.groups(sets)) solve(program, each, sets.table());
    return {};
  }

  void solve(const llvm::resolver& program, const shared_runs::group& group, const shared_table& table) {
    if (mark_points(covmap::resolver_access::join(program, group.runs).executed(), table, group.mark)) return;
    for (const test_run& run : (*table)[set_of_mark(group.mark)]) {
      for (std::uint32_t test = run.first; test < run.end; ++test) context_.note_incomplete(tests_->names[test]);
    }
  }

  result<void> mark_points(llvm::file_reader executed, const shared_table& table, test_mark mark) {
    for (;;) {
      COVKIT_ASSIGN(const file_view* file,
                    executed.next_if([this](std::string_view path) { return files_.contains(path); }));
      if (file == nullptr) return {};
      file_state& state = files_.find(file->path)->second;
      const std::lock_guard lock(state.mutex);
      state.ran.add(*file, table, mark);
    }
  }

  load_context& context_;
  shared_roster tests_;
  std::unordered_map<std::string_view, file_state> files_;
  std::mutex mutex_;
  shared_runs waiting_;
};

}  // namespace covkit::detail
