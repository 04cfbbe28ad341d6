// The data of the per-test index: the names of the tests, the distinct sets of them, and each point's set.
//
// The index goes by the identity of a point, never by its position alone. A record whose points were filtered, or whose
// path was changed, thus keeps its pointer to the index and stays right.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <covkit/model/detail/keys.hpp>
#include <covkit/model/detail/point_kinds.hpp>

namespace covkit::detail {

class merged_index;

/// A test's number is its position here. share_roster() makes one ready for use.
struct test_roster {
  /// Sorted by their bytes, each once, and none empty.
  std::vector<std::string> names = {};
  /// The tests that left no data, or only part of it. Sorted.
  std::vector<std::uint32_t> incomplete = {};
  std::unique_ptr<merged_index> (*make_index)() = nullptr;
};

using shared_roster = std::shared_ptr<const test_roster>;

/// The tests from `first` up to but without `end`. Tests of one suite sort together and run much the same code, so
/// a set has few runs.
struct test_run {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  friend bool operator==(const test_run&, const test_run&) = default;
};

/// Sets are numbered as they are added, and set 0 is the empty one.
class test_table {
 public:
  explicit test_table(shared_roster tests) : roster_(std::move(tests)) {}

  const shared_roster& roster() const noexcept { return roster_; }
  std::size_t size() const noexcept { return starts_.size() - 1; }

  std::span<const test_run> operator[](std::size_t set) const noexcept {
    return {runs_.data() + starts_[set], starts_[set + 1] - starts_[set]};
  }

  /// The runs are in order and do not touch.
  std::size_t add(std::span<const test_run> runs) {
    for (const test_run& run : runs) runs_.push_back(run);
    starts_.push_back(runs_.size());
    return size() - 1;
  }

 private:
  shared_roster roster_;
  std::vector<test_run> runs_;
  std::vector<std::size_t> starts_ = {0, 0};
};

using shared_table = std::shared_ptr<const test_table>;

/// Who ran a point: twice the number of a set, plus one if it also ran outside any test.
using test_mark = std::uint64_t;

inline constexpr test_mark by_nobody = 0;
inline constexpr test_mark outside_tests = 1;

constexpr test_mark mark_of_set(std::size_t set) noexcept { return 2 * test_mark{set}; }
constexpr std::size_t set_of_mark(test_mark mark) noexcept { return static_cast<std::size_t>(mark / 2); }

/// What file_view::tests points to. The columns have marks in place of counts.
struct tested_points : per_kind<column_view> {
  shared_table table = {};
  /// For a point that ran and is not listed. The default makes a lost point select more tests, never fewer.
  test_mark otherwise = outside_tests;
};

/// Of the point at `index` in the record's column of that kind.
template <class Kind>
test_mark mark_at(const file_view& file, Kind, std::size_t index) noexcept {
  const auto& points = Kind::of(file);
  if (points.counts[index] == 0) return by_nobody;
  if (file.tests == nullptr) return outside_tests;
  const auto& listed = Kind::of(*file.tests);
  if (listed.keys.data() == points.keys.data() && index < listed.size()) return listed.counts[index];
  const auto& key = points.keys[index];
  const auto* const first = listed.keys.data();
  const auto* const end = first + listed.size();
  const auto* const at = std::partition_point(first, end, [&](const auto& each) { return precedes(each, key); });
  const bool found = at != end && same_identity(*at, key);
  return found ? listed.counts[static_cast<std::size_t>(at - first)] : file.tests->otherwise;
}

}  // namespace covkit::detail
