// The tests that ran one point.
//
//   const coverage data = index_tests(loaded);
//   for (const std::size_t test : tests_of(data.files()[0], point_kind::lines, 0).numbers()) use(data.tests()[test]);
//
// A set borrows from the coverage or the reader that its record is from.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include <covkit/model/detail/test_table.hpp>

namespace covkit {

class test_set {
 public:
  test_set() = default;
  test_set(const detail::test_table* table, detail::test_mark mark) noexcept : table_(table), mark_(mark) {}

  bool empty() const noexcept { return id() == 0; }

  std::size_t size() const noexcept {
    std::size_t count = 0;
    for (const detail::test_run& run : runs()) count += run.end - run.first;
    return count;
  }

  /// Positions in coverage::tests(), rising.
  std::vector<std::size_t> numbers() const {
    std::vector<std::size_t> all;
    for (const detail::test_run& run : runs()) {
      for (std::size_t test = run.first; test < run.end; ++test) all.push_back(test);
    }
    return all;
  }

  /// Sorted.
  std::vector<std::string_view> names() const {
    std::vector<std::string_view> all;
    for (const std::size_t test : numbers()) all.emplace_back(table_->roster()->names[test]);
    return all;
  }

  bool contains(std::size_t test) const noexcept {
    const std::span<const detail::test_run> all = runs();
    const auto at = std::partition_point(all.begin(), all.end(), [&](const auto& run) { return run.end <= test; });
    return at != all.end() && at->first <= test;
  }

  /// Whether the point has counts that belong to no test, such as those from before the first one.
  bool ran_outside_tests() const noexcept { return (mark_ & detail::outside_tests) != 0; }

  /// In one coverage, two points have the same id if the same tests ran them. Ids are small, and 0 is for none.
  std::size_t id() const noexcept { return detail::set_of_mark(mark_); }

 private:
  std::span<const detail::test_run> runs() const noexcept {
    return empty() ? std::span<const detail::test_run>() : (*table_)[id()];
  }

  const detail::test_table* table_ = nullptr;
  detail::test_mark mark_ = detail::by_nobody;
};

/// For the point at `index` in the record's column of that kind. It does not look at file_view::test_name, which
/// index_tests() takes into the index.
inline test_set tests_of(const file_view& file, point_kind kind, std::size_t index) noexcept {
  detail::test_mark mark = detail::by_nobody;
  detail::for_each_kind([&](auto each) {
    if (each.id == kind) mark = detail::mark_at(file, each, index);
  });
  return {file.tests == nullptr ? nullptr : file.tests->table.get(), mark};
}

}  // namespace covkit
