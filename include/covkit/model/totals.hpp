// How many points a file has, and how many of them were hit. Always counted from the records.
#pragma once

#include <cstdint>
#include <utility>

#include <covkit/core/counters.hpp>
#include <covkit/model/detail/keys.hpp>
#include <covkit/model/detail/point_kinds.hpp>
#include <covkit/model/detail/written_functions.hpp>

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

/// Functions count as they are written in the source: the instances of a template are one, which ran if any did.
/// Each sense of a condition is one. Unreachable points and folded branches are left out.
struct totals {
  tally lines = {};
  tally functions = {};
  tally branches = {};
  tally conditions = {};
  tally regions = {};
  /// Function records, as lcov 1.x counts them: each instance of a template is one.
  tally instances = {};

  totals& operator+=(const totals& other) noexcept {
    detail::for_each_kind([&](auto kind) { kind.of(*this) += kind.of(other); });
    instances += other.instances;
    return *this;
  }
  friend bool operator==(const totals&, const totals&) = default;
};

namespace detail {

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

}  // namespace detail

/// All zeros for a file that is executed_only.
inline totals summarize(const file_view& file) {
  if (file.executed_only) return {};
  totals sum;
  detail::for_each_kind([&](auto kind) { kind.of(sum) = detail::tally_of(kind.of(file)); });
  sum.instances = std::exchange(sum.functions, detail::tally_of(detail::group_functions(file.functions).view()));
  return sum;
}

}  // namespace covkit
