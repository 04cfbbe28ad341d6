// Aligned tables for a terminal: the totals of a coverage, or what a change left untested and lost.
//
// Only a failed write fails. No control character of a path or a source file reaches the output.
#pragma once

#include <cstddef>

#include <covkit/algorithm/comparison.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/output.hpp>
#include <covkit/report/options.hpp>

namespace covkit::text {

struct write_options {
  table_rows rows = table_rows::files;
  table_order order = table_order::name;
  /// The terminal's columns: paths lose their start and line ranges wrap. 0 for no limit.
  std::size_t width = 0;
  /// Use ANSI colours.
  bool color = false;
  /// List the missed lines of each file. With a patch, the missed changed lines are always listed.
  bool missed_lines = false;
  /// If set, the uncovered changed lines and the lost lines follow with their text; for a plain coverage, all missed
  /// lines. Where there are regions, so do the lines that ran in part, with marks below the rest.
  source_provider source = {};
  /// Tells a source that was withheld from one that was not found, so that the report can say which.
  std::function<bool(std::string_view path)> withheld = {};
};

/// With a base or a patch, only the files that the change affects have a row.
COVKIT_API result<void> write(const comparison& data, output_ref out, const write_options& options = {});

}  // namespace covkit::text

#ifndef COVKIT_COMPILED
#include <covkit/report/detail/text_body.hpp>
#endif
