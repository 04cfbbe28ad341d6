// Adds up coverage. Points of one identity add their counts; all others are kept.
//
// Merging is commutative and associative, so the result is the same for any order or grouping of
// the inputs. Memory follows the result, not the input. Sums saturate, with a warning. Two
// different versions or line checksums for one source file are an error.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/core/executor.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit {
namespace detail {
class merged_files;
struct merger_access;
}  // namespace detail

/// A sink that sums what it is given. A call that fails adds nothing. After an exception, such as std::bad_alloc,
/// a merger can only be destroyed or assigned to.
class merger {
 public:
  explicit merger(warning_handler on_warning = {}) : on_warning_(std::move(on_warning)) {}

  /// The points may be in any order.
  COVKIT_API result<void> put(const file_view& file);

  static result<void> finish() noexcept { return {}; }

  /// Adds a whole input, or nothing if it is damaged or if any of its files is of another revision than the sum's.
  template <reader<file_view> Reader>
  result<void> add(Reader&& input) {
    merger staged(on_warning_);
    COVKIT_TRY(feed(input, staged));
    return absorb(staged);
  }
  COVKIT_API result<void> add(const coverage& input);

  /// Adds all of another merger's sum or none of it, and empties the other.
  COVKIT_API result<void> absorb(merger& other);

  /// A copy of the sum. The merger goes on from where it is.
  COVKIT_API coverage sum_so_far() const;

  /// The sum, without a copy. The merger starts again from nothing.
  COVKIT_API coverage take();

 private:
  friend struct detail::merger_access;

  struct disposer {
    COVKIT_API void operator()(detail::merged_files* files) const noexcept;
  };

  COVKIT_API detail::merged_files& files();

  warning_handler on_warning_;
  std::unique_ptr<detail::merged_files, disposer> files_;  // Null until something is added.
};

/// Everything that a reader yields, as one coverage.
template <reader<file_view> Reader>
result<coverage> collect(Reader&& from, warning_handler on_warning = {}) {
  merger sum(std::move(on_warning));
  COVKIT_TRY(feed(from, sum));
  return sum.take();
}

struct merge_options {
  /// 0 is one per processor.
  std::size_t threads = 0;
  warning_handler on_warning = {};
  /// Runs the work on the caller's threads.
  covkit::executor executor = {};
};

COVKIT_API result<coverage> merge(std::span<const coverage> parts, const merge_options& options = {});

/// One record per source file, under this test name: the sum over the names that it had.
COVKIT_API coverage with_test_name(const coverage& data, std::string_view name, const warning_handler& on_warning = {});

/// One record per source file: the sum over its test names. The per-test index is left out too.
COVKIT_API coverage forget_test_names(const coverage& data);

namespace detail {

struct merger_access {
  /// Joins the partial results of threads in a tree, and empties them. Their handlers must take calls from any thread.
  static COVKIT_API result<coverage> take_all(std::span<merger* const> parts, const crew& workers);
};

}  // namespace detail
}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/merge_body.hpp>
#endif
