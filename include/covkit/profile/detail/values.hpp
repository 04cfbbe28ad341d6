// Sums of value profiles.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/model/profile_record.hpp>

namespace covkit::detail::profile_merging {

constexpr std::uint64_t times(std::uint64_t count, std::uint64_t weight) noexcept {
  return weight != 1 && count > largest_count / weight ? largest_count : count * weight;
}

/// `sums` is ordered by kind, site, value and falling count. A site can hold one value twice, such
/// as 0 for two unknown targets. LLVM keeps those apart, since their sum could pass for the hottest
/// target. Here the largest is added to the largest and so on, which no order of inputs changes.
inline void add_values(std::vector<value_count>& sums, std::span<const value_count> values, std::uint64_t weight) {
  if (values.empty()) return;
  const auto key = [](const value_count& v) { return std::tuple(v.kind, v.site, v.value); };
  const auto before = [&](const value_count& a, const value_count& b) {
    return key(a) != key(b) ? key(a) < key(b) : a.count > b.count;
  };
  std::vector<value_count> added(values.begin(), values.end());
  std::sort(added.begin(), added.end(), before);
  const std::size_t known = sums.size();
  std::size_t at = 0;
  for (value_count each : added) {
    each.count = times(each.count, weight);
    const auto is_less = [&](const value_count& sum) { return key(sum) < key(each); };
    at = static_cast<std::size_t>(std::partition_point(sums.data() + at, sums.data() + known, is_less) - sums.data());
    if (at < known && key(sums[at]) == key(each)) {
      add_count(sums[at++].count, each.count);
    } else {
      sums.push_back(each);
    }
  }
  if (sums.size() == known) return;
  value_count* const fresh = sums.data() + known;
  merge_runs(std::upper_bound(sums.data(), fresh, *fresh, before), fresh, sums.data() + sums.size(), before);
}

/// Orders each site by falling count, and keeps as many values as the formats can hold.
inline void keep_hottest(std::vector<value_count>& values) {
  constexpr std::size_t most = 255;
  std::sort(values.begin(), values.end(), [](const value_count& a, const value_count& b) {
    return std::tie(a.kind, a.site, b.count, a.value) < std::tie(b.kind, b.site, a.count, b.value);
  });
  std::size_t kept = 0;
  for (const value_count each : values) {
    const bool full = kept >= most && values[kept - most].kind == each.kind && values[kept - most].site == each.site;
    if (!full) values[kept++] = each;
  }
  values.resize(kept);
}

}  // namespace covkit::detail::profile_merging
