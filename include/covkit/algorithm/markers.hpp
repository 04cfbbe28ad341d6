// Takes out of a coverage what its sources ask to have left out, or its exception branches.
//
//   LCOV_EXCL_LINE, _START, _STOP               lines, and every other point that starts on them
//   LCOV_EXCL_BR_LINE, _START, _STOP            branches and conditions
//   LCOV_EXCL_EXCEPTION_BR_LINE, _START, _STOP  exception branches
//   LCOV_UNREACHABLE_LINE, _START, _STOP        as LCOV_EXCL_, with a warning if such a line ran
//
// GCOVR_EXCL may stand for LCOV_EXCL. A marker counts anywhere on its line, in a comment or not. A region holds its
// START line but not its STOP line. Branches that stay keep their numbers. The result shares the input's unchanged
// records.
#pragma once

#include <covkit/algorithm/marker_options.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit {

/// `source` gives the text of a source file. Files for which it gives nothing stay whole, with one warning for all.
COVKIT_API coverage apply_markers(const coverage& data, const source_provider& source,
                                  const marker_options& options = {}, const warning_handler& on_warning = {});

/// Without the branches that only an exception takes. In C++ nearly every call has one.
COVKIT_API coverage drop_exception_branches(const coverage& data);

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/markers_body.hpp>
#endif
