// The index of one record, with the marks that it owns. The keys are borrowed from the record.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <covkit/model/detail/test_table.hpp>

namespace covkit::detail {

template <class Key>
using mark_column = std::vector<test_mark>;

template <class Kind>
std::vector<test_mark> marks_of(const file_view& file, Kind kind) {
  std::vector<test_mark> marks(kind.of(file).size());
  for (std::size_t i = 0; i < marks.size(); ++i) marks[i] = mark_at(file, kind, i);
  return marks;
}

class test_marks {
 public:
  /// `make(kind)` gives one mark for each of the record's points of that kind.
  template <class Make>
  test_marks(const file_view& file, shared_table table, const Make& make) {
    index_->table = std::move(table);
    for_each_kind([&](auto kind) {
      const std::vector<test_mark>& marks = kind.of(marks_) = make(kind);
      kind.of(*index_) = {kind.of(file).keys, marks};
      has_tests_ |= std::any_of(marks.begin(), marks.end(), [](test_mark mark) { return set_of_mark(mark) != 0; });
    });
  }

  /// For file_view::tests. It stays valid across a move. Null if no test ran any point, which says the same.
  const tested_points* index() const noexcept { return has_tests_ ? index_.get() : nullptr; }

 private:
  std::unique_ptr<tested_points> index_ = std::make_unique<tested_points>();
  per_kind<mark_column> marks_;
  bool has_tests_ = false;
};

}  // namespace covkit::detail
