// Gathers the tests of some points into a selection. The data must outlive it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include <covkit/algorithm/merge.hpp>
#include <covkit/algorithm/test_index.hpp>
#include <covkit/impact/selection.hpp>
#include <covkit/model/detail/test_table_builder.hpp>
#include <covkit/model/source_path.hpp>

namespace covkit::detail::impact {

inline result<coverage> indexed(const coverage& data) {
  coverage whole = index_tests(data);
  if (!whole.tests().empty()) return whole;
  return error{error_code::no_data,
               "the coverage does not say which test ran what; it needs the data of each test, or test names"};
}

/// The records whose path means the same file. There are several only if the data was loaded without a root.
inline std::vector<const file_view*> records_of(const coverage& data, std::string_view root, std::string_view path) {
  const std::string wanted = comparable_path(root, path);
  std::vector<const file_view*> found;
  for (const file_view& file : data.files()) {
    if (file.path.ends_with(base_name(wanted)) && comparable_path(root, file.path) == wanted) found.push_back(&file);
  }
  return found;
}

class test_picker {
 public:
  /// The data is from indexed().
  explicit test_picker(const coverage& data) : tests_(coverage_access::roster(data)), picked_(tests_->names.size()) {}

  /// Returns whether the point also ran outside any test.
  template <class Kind>
  bool add(const file_view& file, Kind kind, std::size_t index) {
    const test_mark mark = mark_at(file, kind, index);
    if (const std::size_t set = set_of_mark(mark); set != 0 && seen_sets_.insert(set).second) {
      for (const test_run& run : (*file.tests->table)[set]) picked_.add(run);
    }
    return (mark & outside_tests) != 0;
  }

  /// The same for the lines from `first` to `last`.
  bool add_lines(const file_view& file, std::uint32_t first, std::uint32_t last) {
    const std::span<const std::uint32_t> lines = file.lines.keys;
    bool outside = false;
    for (auto at = std::lower_bound(lines.begin(), lines.end(), first); at != lines.end() && *at <= last; ++at) {
      outside |= add(file, line_points{}, static_cast<std::size_t>(at - lines.begin()));
    }
    return outside;
  }

  void add_test(std::uint32_t test) noexcept { picked_.add({test, test + 1}); }
  void add_all() noexcept { picked_.add({0, static_cast<std::uint32_t>(tests_->names.size())}); }

  const test_roster& tests() const noexcept { return *tests_; }

  test_selection take() {
    test_selection chosen{.total = tests_->names.size()};
    for (const test_run& run : picked_.take()) {
      chosen.names.insert(chosen.names.end(), tests_->names.begin() + run.first, tests_->names.begin() + run.end);
    }
    return chosen;
  }

 private:
  shared_roster tests_;
  test_bitmap picked_;
  std::unordered_set<std::size_t> seen_sets_;
};

}  // namespace covkit::detail::impact
