// The one filter of points. Markers, diffs, set operations and every other step that drops points go through it.
//
// A rule is called as `keeps(key)` or as `keeps(key, count)`, for the keys of every kind and in their order, so a rule
// that lacks a kind does not compile. A checksum stays if its line does. Text is borrowed, never copied.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <covkit/model/detail/coverage_storage.hpp>
#include <covkit/model/detail/point_kinds.hpp>

namespace covkit::detail {

/// Fills `kept` with the points of `file` that the rule keeps, and returns the view of them.
template <class Keeps>
file_view keep_points(const file_view& file, columns& kept, Keeps&& keeps) {
  kept.clear();
  for_each_kind([&]<class Kind>(Kind) {
    const auto& from = Kind::of(file);
    for (std::size_t i = 0; i < from.size(); ++i) {
      bool stays = false;
      if constexpr (std::is_invocable_v<Keeps&, const typename Kind::key&, std::uint64_t>) {
        stays = keeps(from.keys[i], from.counts[i]);
      } else {
        stays = keeps(from.keys[i]);
      }
      if (stays) Kind::of(kept).push(from.keys[i], from.counts[i]);
    }
  });
  std::size_t at = 0;
  for (const line_checksum& checksum : file.checksums) {
    while (at < kept.lines.size() && kept.lines.keys[at] < checksum.line) ++at;
    if (at < kept.lines.size() && kept.lines.keys[at] == checksum.line) kept.checksums.push_back(checksum);
  }
  return kept.view(file);
}

/// Makes a coverage from the records of another, in their order. It shares the other's text, and every column that
/// loses no point. Records that become empty are left out.
class coverage_subset {
 public:
  explicit coverage_subset(const coverage& whole) {
    parts_->whole = whole;
    parts_->storage.tests = coverage_access::roster(whole);
  }

  void add(const file_view& file) {
    if (!file.empty()) parts_->storage.files.push_back(file);
  }

  template <class Keeps>
  void add(file_view file, Keeps&& keeps) {
    keep_points(file, scratch_, keeps);
    columns& owned = parts_->storage.data.emplace_back();
    if (scratch_.lines.size() != file.lines.size()) file.checksums = owned.checksums = scratch_.checksums;
    for_each_kind([&](auto kind) {
      if (kind.of(scratch_).size() != kind.of(file).size()) kind.of(file) = (kind.of(owned) = kind.of(scratch_)).view();
    });
    add(file);
  }

  coverage take() && { return coverage({parts_, &parts_->storage}); }

 private:
  struct parts {
    coverage whole;
    coverage_storage storage;
  };

  std::shared_ptr<parts> parts_ = std::make_shared<parts>();
  columns scratch_;
};

}  // namespace covkit::detail
