// Counts the points of one column.
#pragma once

#include <cstddef>

#include <covkit/core/counters.hpp>
#include <covkit/model/detail/keys.hpp>
#include <covkit/model/tally.hpp>

namespace covkit::detail {

template <class Key, class Counts>
tally tally_if(column_view<Key> column, const Counts& counts) noexcept {
  tally sum{column.size(), counters::count_nonzero(column.counts)};
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (counts(column.keys[i])) continue;
    --sum.found;
    if (column.counts[i] != 0) --sum.hit;
  }
  return sum;
}

template <class Key>
tally tally_of(column_view<Key> column) noexcept {
  return tally_if(column, [](const Key& key) { return is_counted(key); });
}

}  // namespace covkit::detail
