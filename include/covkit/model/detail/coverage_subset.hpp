// A coverage that has some of the points of another.
#pragma once

#include <memory>

#include <covkit/model/detail/coverage_storage.hpp>
#include <covkit/model/detail/point_filter.hpp>

namespace covkit::detail {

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
