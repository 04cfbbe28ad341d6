// For a loader that resolves one program for many tests. Tests that left the same counters in some part of it form a
// group, and that part is resolved once for all of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <covkit/model/detail/test_table_builder.hpp>

namespace covkit::detail {

class test_groups {
 public:
  explicit test_groups(const shared_roster& tests) : table_(std::make_shared<test_table>(tests)) {}

  /// It has its sets after close().
  shared_table table() const noexcept { return table_; }

  /// Adds a test to the group with this digest of counters. Gives the group's mark if it is the first, and then its
  /// points are still to be found. The counts without a test name are no part of any group.
  std::optional<test_mark> join(std::string_view test, std::uint64_t digest) {
    if (test.empty()) return outside_tests;
    const auto [at, fresh] = by_digest_.try_emplace(digest, static_cast<std::uint32_t>(by_digest_.size() + 1));
    members_.emplace_back(at->second, number_in(*table_->roster(), test));
    return fresh ? std::optional(mark_of_set(at->second)) : std::nullopt;
  }

  void close() {
    std::sort(members_.begin(), members_.end());
    std::vector<test_run> runs;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      const auto [group, test] = members_[i];
      if (runs.empty() || runs.back().end < test) runs.push_back({test, test});
      runs.back().end = test + 1;
      if (i + 1 != members_.size() && members_[i + 1].first == group) continue;
      table_->add(runs);
      runs.clear();
    }
    members_ = {};
    by_digest_ = {};
  }

 private:
  std::shared_ptr<test_table> table_;
  /// A group's number is that of its set.
  std::unordered_map<std::uint64_t, std::uint32_t> by_digest_;
  /// Each is a group and a test.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> members_;
};

}  // namespace covkit::detail
