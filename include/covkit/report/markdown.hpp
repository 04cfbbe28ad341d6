// GitHub-flavoured Markdown for a pull-request comment or a job summary.
//
// Only a failed write fails. Paths are code spans, so they cannot be markup, links or mentions.
#pragma once

#include <cstddef>
#include <vector>

#include <covkit/algorithm/comparison.hpp>
#include <covkit/algorithm/gate.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/output.hpp>
#include <covkit/report/options.hpp>

namespace covkit::markdown {

struct write_options {
  table_rows rows = table_rows::files;
  table_order order = table_order::missed;
  /// List the missed lines of each file. With a patch, the missed changed lines are always listed.
  bool missed_lines = false;
  /// The last rows of paths give way to a note, to stay below this. Headings and totals always stay.
  /// GitHub takes 65,536 characters in a comment; the rest is room for a workflow's own words.
  std::size_t max_bytes = 65'000;
  /// They are listed first.
  std::vector<failed_gate> failures = {};
};

COVKIT_API result<void> write(const comparison& data, output_ref out, const write_options& options = {});

}  // namespace covkit::markdown

#ifndef COVKIT_COMPILED
#include <covkit/report/detail/markdown_body.hpp>
#endif
