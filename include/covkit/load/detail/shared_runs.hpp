// The distinct runs of functions in some tests. Most functions run in just the same way in many tests, as all that
// starts the program does, and such a run is solved once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <covkit/core/detail/numbering.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/model/detail/test_histories.hpp>
#include <covkit/resolve/detail/work.hpp>

namespace covkit::detail {

class shared_runs {
 public:
  /// Runs that the same tests had. They are borrowed.
  struct group {
    test_mark mark = by_nobody;
    std::vector<std::string_view> runs = {};
  };

  void add(const covmap::function_runs& of_test, const shared_table& table, test_mark test) {
    const std::uint32_t member = histories_.add_member(table, test);
    std::size_t start = 0;
    for (const std::size_t end : of_test.ends) {
      const std::string_view run = std::string_view(of_test.bytes).substr(start, end - start);
      start = end;
      const std::size_t number = runs_.find(run).value_or(runs_.size());
      if (number == runs_.size()) {
        runs_.add(bytes_.keep(run));
        history_of_.push_back(0);
        size_ += run.size();
      }
      history_of_[number] = histories_.extend(history_of_[number], member);
    }
  }

  /// It is time to solve them and to start again, so that memory does not grow with the number of tests.
  bool is_full() const noexcept { return size_ > std::size_t{16} << 20; }

  /// The marks are of the sets that it adds to `sets`.
  std::vector<group> groups(test_table_builder& sets) const {
    std::vector<group> all;
    numbering<std::uint64_t> seen;
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      const std::size_t number = seen.find_or_add(history_of_[run]);
      if (number == all.size()) all.push_back({histories_.spell_out(history_of_[run], sets)});
      all[number].runs.push_back(runs_[run]);
    }
    return all;
  }

 private:
  string_arena bytes_;
  std::size_t size_ = 0;
  numbering<std::string_view> runs_;
  std::vector<std::uint32_t> history_of_;
  test_histories histories_;
};

}  // namespace covkit::detail
