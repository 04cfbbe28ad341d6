// The totals of a profile, and the cutoffs from which an optimiser tells hot code from cold.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include <covkit/format/llvm/detail/profile_format.hpp>
#include <covkit/model/profile.hpp>

namespace covkit::llvm {

/// The `counters` largest counters, none below `least_count`, make up `millionths` of the total.
struct summary_cutoff {
  std::uint64_t millionths = 0;
  std::uint64_t least_count = 0;
  std::uint64_t counters = 0;
};

/// Functions marked hot or warm are left out.
struct profile_summary {
  std::uint64_t functions = 0;
  std::uint64_t counters = 0;
  std::uint64_t largest_first_count = 0;
  std::uint64_t largest_other_count = 0;
  std::uint64_t total = 0;
  std::vector<summary_cutoff> cutoffs = {};
};

}  // namespace covkit::llvm

namespace covkit::detail::llvm_profile {

inline std::vector<llvm::summary_cutoff> find_cutoffs(std::vector<std::uint64_t> counts, std::uint64_t total) {
  constexpr std::uint64_t million = 1000000;
  constexpr std::uint64_t shares[] = {10000,  100000, 200000, 300000, 400000, 500000, 600000, 700000,
                                      800000, 900000, 950000, 990000, 999000, 999900, 999990, 999999};
  std::sort(counts.begin(), counts.end(), std::greater<>());
  std::vector<llvm::summary_cutoff> cutoffs;
  std::size_t taken = 0;
  std::uint64_t sum = 0;
  std::uint64_t least = 0;
  for (const std::uint64_t share : shares) {
    const std::uint64_t wanted = total / million * share + total % million * share / million;
    // Equal counts are taken together.
    while (taken < counts.size() && (sum < wanted || counts[taken] == least)) add_count(sum, least = counts[taken++]);
    cutoffs.push_back({share, least, taken});
  }
  return cutoffs;
}

/// Of the functions whose hash, masked, is `wanted`.
inline llvm::profile_summary summarize_where(const profile& data, std::uint64_t mask, std::uint64_t wanted) {
  llvm::profile_summary summary;
  std::vector<std::uint64_t> counts;
  for (const profile_record& record : data.functions()) {
    if ((record.hash & mask) != wanted || is_marked(record)) continue;
    ++summary.functions;
    summary.counters += record.counters.size();
    if (counters::count_nonzero(record.counters) == 0) continue;
    for (std::size_t i = 0; i < record.counters.size(); ++i) {
      const std::uint64_t count = record.counters[i];
      std::uint64_t& largest = i == 0 ? summary.largest_first_count : summary.largest_other_count;
      largest = std::max(largest, count);
      add_count(summary.total, count);
      if (count != 0) counts.push_back(count);
    }
  }
  summary.cutoffs = find_cutoffs(std::move(counts), summary.total);
  return summary;
}

}  // namespace covkit::detail::llvm_profile

namespace covkit::llvm {

/// Whether the record is from the second, context-sensitive round of IR instrumentation.
inline bool is_context_sensitive(const profile_record& record, const profile_info& info) noexcept {
  return (info.flags & profile_flag::ir) != 0 && (record.hash & detail::llvm_profile::context_sensitive_bit) != 0;
}

/// An IR profile has a summary for each round of instrumentation.
inline profile_summary summarize(const profile& data, bool context_sensitive = false) {
  const std::uint64_t mask =
      (data.info().flags & profile_flag::ir) != 0 ? detail::llvm_profile::context_sensitive_bit : 0;
  return detail::llvm_profile::summarize_where(data, mask, context_sensitive ? mask : 0);
}

}  // namespace covkit::llvm
