// Workflow commands that make GitHub Actions annotate lines of a pull request. Print them in a step.
//
// GitHub wants paths relative to the repository, so give the comparison its root. Only a failed write fails.
#pragma once

#include <covkit/algorithm/compare.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/output.hpp>

namespace covkit::github {

/// One warning per run of uncovered changed lines, then of lost lines. For a plain coverage, of missed lines.
COVKIT_API result<void> write(const comparison& data, output_ref out);

}  // namespace covkit::github

#ifndef COVKIT_COMPILED
#include <covkit/report/detail/github_body.hpp>
#endif
