// One row of tab-separated counts per file, for scripts and spreadsheets.
//
// Paths are those of the coverage, byte for byte but for \t, \n, \r and \\, and \xNN for other control characters
// and for a start that a spreadsheet would act on. Only a failed write fails.
#pragma once

#include <covkit/algorithm/comparison.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/output.hpp>
#include <covkit/report/options.hpp>

namespace covkit::tsv {

/// With a base, the lines in each category under lcov's codes. Otherwise the found and hit points of
/// each kind: with a patch, the changed ones.
COVKIT_API result<void> write(const comparison& data, output_ref out);

/// A row for each function as it is written, with the figures of the whole function. With a base or a patch, only those
/// that the change affects. Without any branch data, complexity and risk are empty.
COVKIT_API result<void> write_functions(const comparison& data, output_ref out, table_order order = table_order::name);

}  // namespace covkit::tsv

#ifndef COVKIT_COMPILED
#include <covkit/report/detail/tsv_body.hpp>
#endif
