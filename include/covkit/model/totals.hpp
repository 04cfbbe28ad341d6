// How many points a file has, and how many of them were hit. Always counted from the records.
#pragma once

#include <utility>

#include <covkit/model/detail/tally_of.hpp>
#include <covkit/model/detail/written_functions.hpp>
#include <covkit/model/tally.hpp>

namespace covkit {

/// All zeros for a file that is executed_only.
inline totals summarize(const file_view& file) {
  if (file.executed_only) return {};
  totals sum;
  detail::for_each_kind([&](auto kind) { kind.of(sum) = detail::tally_of(kind.of(file)); });
  sum.instances = std::exchange(sum.functions, detail::tally_of(detail::group_functions(file.functions).view()));
  return sum;
}

}  // namespace covkit
