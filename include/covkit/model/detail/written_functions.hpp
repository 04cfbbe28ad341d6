// Groups a file's function records into the functions that are written in the source.
//
// The instances of a template, the copies of a static function and the variants of a constructor or destructor are
// one. Functions that one macro makes, or that only start on one line, stay apart. Records are one if they start at
// one place, and their names differ in no more than template arguments, variant and translation unit.
#pragma once

#include <cstddef>
#include <vector>

#include <covkit/core/linkage.hpp>
#include <covkit/model/detail/column.hpp>

namespace covkit::detail {

/// Borrows the names of the records.
struct written_functions {
  /// By start line. Each has the least name of its records, and the sum of their counts.
  column<function> functions;
  /// For each record, the position of its function.
  std::vector<std::size_t> position_of;

  column_view<function> view() const noexcept { return functions.view(); }
};

/// The records may be in any order. Names are only read where a line has several records.
COVKIT_API written_functions group_functions(column_view<function> records);

/// The same for an earlier run, to compare with `now`. A function that has a record in both takes the name that it has
/// in `now`, so the two pair by name even if instances came or went.
COVKIT_API written_functions group_functions_like(column_view<function> records, column_view<function> records_now,
                                                  const written_functions& now);

}  // namespace covkit::detail

#ifndef COVKIT_COMPILED
#include <covkit/model/detail/written_functions_body.hpp>
#endif
