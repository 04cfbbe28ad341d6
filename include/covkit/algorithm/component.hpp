// Components: named sets of source files, which have rows in reports and gates of their own.
//
// A file may be in several components, or in none. compare() fills in the figures; they own their data.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <covkit/model/category.hpp>
#include <covkit/model/file_view.hpp>
#include <covkit/model/totals.hpp>

namespace covkit {

struct component {
  std::string name = {};
  /// A pattern matches a file's path, or the name that reports give it. Without any, all files are included.
  std::vector<std::string> include = {};
  std::vector<std::string> exclude = {};
};

class point_kind_set {
 public:
  constexpr void insert(point_kind kind) noexcept { bits_ |= bit_of(kind); }
  constexpr bool contains(point_kind kind) const noexcept { return (bits_ & bit_of(kind)) != 0; }
  constexpr bool empty() const noexcept { return bits_ == 0; }

 private:
  static constexpr unsigned bit_of(point_kind kind) noexcept { return 1U << static_cast<unsigned>(kind); }

  unsigned bits_ = 0;
};

struct compared_component {
  std::string name = {};
  /// Positions in comparison::files().
  std::vector<std::size_t> files = {};
  /// Positions in comparison::changed_files().
  std::vector<std::size_t> changed_files = {};
  category_totals counts = {};
  /// Of all its files in the base.
  totals base_totals = {};
  /// The kinds of point that its files have, changed or not. Empty if no measured file belongs to it.
  point_kind_set kinds = {};
};

}  // namespace covkit
