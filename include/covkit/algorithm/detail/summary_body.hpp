// The definitions for summary.hpp.
#pragma once

#include <covkit/algorithm/merge.hpp>
#include <covkit/algorithm/summary.hpp>

namespace covkit {

COVKIT_API totals summarize(const coverage& data) {
  const coverage by_file = forget_test_names(data);
  totals sum;
  for (const file_view& file : by_file.files()) sum += summarize(file);
  return sum;
}

}  // namespace covkit
