// Gives all records of a coverage one roster and one table of test sets, as every coverage must have.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <covkit/model/coverage.hpp>
#include <covkit/model/detail/test_marks.hpp>
#include <covkit/model/detail/test_table_builder.hpp>

namespace covkit::detail {

/// For records that were put side by side from several coverages. `tests` has the rosters of them all.
/// The result shares the points of `joined`.
inline coverage share_tests(const coverage& joined, const shared_roster& tests) {
  if (!tests) return joined;
  struct storage : coverage_records {
    coverage points;
    std::vector<test_marks> marks;
  };
  const auto made = std::make_shared<storage>();
  made->points = joined;
  made->tests = tests;
  test_table_builder sets(tests);
  for (file_view file : joined.files()) {
    if (file.tests != nullptr) {
      const auto translated = [&](auto kind) {
        std::vector<test_mark> marks = marks_of(file, kind);
        sets.translate(file.tests->table, marks);
        return marks;
      };
      file.tests = made->marks.emplace_back(file, sets.table(), translated).index();
    }
    made->files.push_back(file);
  }
  return coverage(made);
}

}  // namespace covkit::detail
