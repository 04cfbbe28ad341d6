// What a coverage owns. Only the code that makes a coverage needs this.
#pragma once

#include <vector>

#include <covkit/core/detail/string_arena.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/detail/column.hpp>
#include <covkit/model/detail/test_marks.hpp>

namespace covkit::detail {

/// The records borrow from `data`, `text` and `marks`.
struct coverage_storage : coverage_records {
  std::vector<columns> data;
  string_arena text;
  std::vector<test_marks> marks;
};

}  // namespace covkit::detail
