// Takes parts out of each record of a coverage, without copying the rest.
#pragma once

#include <functional>
#include <utility>

#include <covkit/model/coverage.hpp>
#include <covkit/model/detail/coverage_subset.hpp>

namespace covkit {

/// `narrow` returns its argument with some columns emptied, or an empty record to drop the file. It must leave the
/// path and the test name alone, and refer to no other data: the result shares that of the input.
inline coverage narrow_files(const coverage& data, const std::function<file_view(file_view)>& narrow) {
  detail::coverage_subset kept(data);
  for (const file_view& file : data.files()) kept.add(narrow(file));
  return std::move(kept).take();
}

}  // namespace covkit
