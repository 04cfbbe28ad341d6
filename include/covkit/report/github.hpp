// Workflow commands that make GitHub Actions annotate lines of a pull request. Print them in a step.
//
// GitHub wants paths relative to the repository, so give the comparison its root. Only a failed write fails.
#pragma once

#include <span>

#include <covkit/algorithm/comparison.hpp>
#include <covkit/algorithm/gate.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/output.hpp>

namespace covkit::github {

struct write_options {
  /// What fails these gates comes first, and is an error.
  std::span<const failed_gate> failures = {};
};

/// Warns of lost coverage, of unmeasured files, and of each run of uncovered changed lines; for a plain coverage, of
/// missed lines. GitHub keeps ten annotations of each level, so a last notice counts the rest and says where they are.
COVKIT_API result<void> write(const comparison& data, output_ref out, const write_options& options);
COVKIT_API result<void> write(const comparison& data, output_ref out);

}  // namespace covkit::github

#ifndef COVKIT_COMPILED
#include <covkit/report/detail/github_body.hpp>
#endif
