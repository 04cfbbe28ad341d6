// How many points a file has, and how many of them were hit. Always counted from the records.
#pragma once

#include <cstdint>

#include <covkit/core/counters.hpp>
#include <covkit/model/detail/keys.hpp>

namespace covkit {

struct tally {
  std::uint64_t found = 0;
  std::uint64_t hit = 0;

  std::uint64_t missed() const noexcept { return found - hit; }
  tally& operator+=(const tally& other) noexcept {
    found += other.found;
    hit += other.hit;
    return *this;
  }
  friend bool operator==(const tally&, const tally&) = default;
};

/// Functions count by name, so each template instance is one. Each sense of a condition is one.
struct totals {
  tally lines = {};
  tally functions = {};
  tally branches = {};
  tally conditions = {};

  totals& operator+=(const totals& other) noexcept {
    lines += other.lines;
    functions += other.functions;
    branches += other.branches;
    conditions += other.conditions;
    return *this;
  }
  friend bool operator==(const totals&, const totals&) = default;
};

namespace detail {

template <class Key>
tally tally_of(column_view<Key> column) noexcept {
  tally sum{column.size(), counters::count_nonzero(column.counts)};
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (is_counted(column.keys[i])) continue;
    --sum.found;
    if (column.counts[i] != 0) --sum.hit;
  }
  return sum;
}

}  // namespace detail

/// All zeros for a file that is executed_only.
inline totals summarize(const file_view& file) noexcept {
  if (file.executed_only) return {};
  return {detail::tally_of(file.lines), detail::tally_of(file.functions), detail::tally_of(file.branches),
          detail::tally_of(file.conditions)};
}

}  // namespace covkit
