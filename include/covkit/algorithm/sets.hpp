// Set operations on the points of two coverages.
//
// Results owe nothing to their inputs. As in merging, two different versions or line checksums for one source
// file are an error, since its line numbers then mean different things.
#pragma once

#include <covkit/algorithm/merge.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit {

/// The points that both sides have, with their counts added. As in lcov, only records of one test name pair.
COVKIT_API result<coverage> intersect(const coverage& left, const coverage& right,
                                      const warning_handler& on_warning = {});

/// The points of `left` that `right` does not have, whatever the counts. Only records of one test name pair.
COVKIT_API result<coverage> subtract(const coverage& left, const coverage& right,
                                     const warning_handler& on_warning = {});

/// The points that `left` hit and `right` did not, such as what only one test suite reaches. Each side is summed
/// over its test names, and the result has none.
COVKIT_API result<coverage> subtract_covered(const coverage& left, const coverage& right);

/// All points of `left`, each with its count less that of `right`, and never below 0: what ran between two captures.
/// Test names are summed in the same way.
COVKIT_API result<coverage> subtract_counts(const coverage& left, const coverage& right);

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/sets_body.hpp>
#endif
