// The filters of lcov 2.x for which noise.hpp has no rule, or another one. They serve scripts that were written for
// that tool.
//
// Unlike a noise filter, `blank` and `closing_brace` look at counts. The result shares the input's unchanged records,
// and nothing fails.
#pragma once

#include <cstddef>

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit {

/// Each says what to drop. A line that has branches or conditions is never taken for a blank, a brace or an
/// initializer.
struct lcov_filter_options {
  /// Lines of spaces and comments that did not run, and those that did.
  bool blank = false;
  bool blank_that_ran = false;
  /// A "}" of C or C++ that has the count of the line before it, or that did not run. That of the empty body
  /// of a condition or loop stays.
  bool closing_brace = false;
  /// All on the lines of C and C++ that start with "#".
  bool directive = false;
  /// Lines of C and C++ that hold only literals, commas and braces.
  bool initializer = false;
  /// All past the end of its source.
  bool range = false;
  /// Both ways out of a call that may throw: the exception, and the return before it.
  bool throwing_calls = false;
  /// A branch that is alone in its block.
  bool orphan = false;
  /// The MC/DC decision of a line that has just one condition, and two branches that say the same.
  bool single_condition = false;
  /// Functions of C and C++ with an empty body, no initializers and fewer lines than this.
  std::size_t trivial_below = 0;
};

/// Files for which `source` gives nothing pass the filters that need it, with one warning for all.
COVKIT_API coverage apply_lcov_filters(const coverage& data, const source_provider& source,
                                       const lcov_filter_options& options, const warning_handler& on_warning = {});

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/lcov_filters_body.hpp>
#endif
