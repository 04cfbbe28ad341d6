// The running sum of one source file's records.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/merged_column.hpp>

namespace covkit::detail {

class merged_file {
 public:
  merged_file(const file_view& first, text_pool& text)
      : about_{.path = text.keep(first.path), .test_name = text.keep_once(first.test_name), .executed_only = true} {}

  /// All but the points. The checksums are in no order.
  file_view about() const noexcept {
    file_view facts = about_;
    facts.checksums = checksums_;
    return facts;
  }
  bool is_sum_of(const file_view& file) const noexcept {
    return about_.path == file.path && about_.test_name == file.test_name;
  }
  std::size_t function_count() const noexcept { return points_.functions.size(); }

  /// The points so far, in no order. They are valid until the next change.
  file_view so_far(const warning_handler& on_warning) {
    file_view sums;
    for_each_kind([&](auto kind) {
      if (kind.of(points_).settle()) warn_saturated(on_warning, about_.path);
      kind.of(sums) = kind.of(points_).sums().view();
    });
    return sums;
  }

  void add(const file_view& from, text_pool& text, const warning_handler& on_warning) {
    if (about_.version.empty()) about_.version = text.keep(from.version);
    about_.dialect = std::max(about_.dialect, from.dialect);
    about_.executed_only &= from.executed_only;
    for (const line_checksum& checksum : from.checksums) {
      if (checksum_index_.find(checksum.line, [&](std::size_t i) { return checksums_[i].line == checksum.line; }))
        continue;
      checksum_index_.insert(checksum.line, checksums_.size());
      checksums_.push_back({checksum.line, text.keep(checksum.text)});
    }
    bool saturated = false;
    for_each_kind([&]<class Kind>(Kind) {
      if constexpr (Kind::id == point_kind::functions) {
        saturated |= points_.functions.add(from.functions, text, about_.path, on_warning);
      } else {
        saturated |= Kind::of(points_).add(Kind::of(from), text);
      }
    });
    if (saturated) warn_saturated(on_warning, about_.path);
  }

  /// Functions stay in the order in which they first came.
  columns take(const warning_handler& on_warning) && {
    columns sums;
    bool saturated = false;
    for_each_kind([&](auto kind) {
      saturated |= kind.of(points_).settle();
      kind.of(sums) = std::move(kind.of(points_).sums());
    });
    if (saturated) warn_saturated(on_warning, about_.path);
    sort_checksums(checksums_);
    sums.checksums = std::move(checksums_);
    return sums;
  }

 private:
  file_view about_;
  per_kind<merged_column> points_;
  std::vector<line_checksum> checksums_;
  hash_index checksum_index_;
};

}  // namespace covkit::detail
