// The per-test index of a running sum. It is an interface, which a roster makes, so that a program with no roster does
// not compile it. The implementation is in merged_tests.hpp.
#pragma once

#include <cstddef>

#include <covkit/model/detail/coverage_storage.hpp>

namespace covkit::detail {

/// Files are known by their position in the sum.
class merged_index {
 public:
  merged_index() = default;
  merged_index(const merged_index&) = delete;
  merged_index& operator=(const merged_index&) = delete;
  virtual ~merged_index() = default;

  /// Also those that ran nothing.
  virtual void add_tests(const shared_roster& tests) = 0;
  /// Whether add() has been called for the file.
  virtual bool follows(std::size_t file) const = 0;
  virtual void add(std::size_t file, const file_view& record) = 0;
  /// Gives `sums`, whose records have the summed counts and are in their positions, its roster and its marks.
  virtual void mark(coverage_storage& sums) const = 0;
};

}  // namespace covkit::detail
