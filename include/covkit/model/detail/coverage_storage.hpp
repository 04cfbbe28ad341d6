// What a coverage owns. Only the code that makes a coverage needs this.
#pragma once

#include <memory>
#include <vector>

#include <covkit/core/detail/string_arena.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/detail/column.hpp>

namespace covkit::detail {

/// The records borrow from `data`, `text` and `marks`.
struct coverage_storage : coverage_records {
  std::vector<columns> data;
  string_arena text;
  std::shared_ptr<const void> marks;

  /// Puts the records into the order of a coverage.
  void sort_files() {
    sort_by(files, [](const file_view& a, const file_view& b) {
      const int order = a.path.compare(b.path);
      return order != 0 ? order < 0 : a.test_name < b.test_name;
    });
  }
};

}  // namespace covkit::detail
