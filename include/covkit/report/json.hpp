// Every point of a coverage or a comparison as JSON. docs/reports.md has the schema.
//
// Counts are integers with all their 64 bits. Only a failed write fails.
#pragma once

#include <covkit/algorithm/comparison.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/output.hpp>

namespace covkit::json {

struct write_options {
  /// List the tests, and give each line those that ran it.
  bool tests = false;
};

COVKIT_API result<void> write(const comparison& data, output_ref out, const write_options& options);
inline result<void> write(const comparison& data, output_ref out) { return write(data, out, {}); }

}  // namespace covkit::json

#ifndef COVKIT_COMPILED
#include <covkit/report/detail/json_body.hpp>
#endif
