// Loads inputs for a verdict: by themselves, or against a patch, a base or both.
//
// The results own their data. Failures are those of load() and compare().
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <covkit/algorithm/compare.hpp>
#include <covkit/algorithm/diff.hpp>
#include <covkit/algorithm/findings.hpp>
#include <covkit/load/options.hpp>

namespace covkit {

struct change_options {
  std::optional<covkit::patch> patch = {};
  /// The inputs from before the change. They are loaded with the same options as the others.
  std::vector<std::string> bases = {};
  /// The folder that the patch's paths, and relative covered paths, are relative to.
  std::string root = {};
  /// Also fill findings::in_context. Without it and a base, files that the patch does not touch are not parsed.
  bool with_context = false;
  /// If false, inputs by themselves are only loaded, and may come out empty after the filters.
  bool for_reports = true;
  std::vector<component> components = {};
  /// Parse the files that the patch does not touch, too. A gate on other points than lines needs that to tell a change
  /// that has none of them from a build that did not measure them.
  bool whole = false;
};

/// All that judge() and save() need. Warnings go to `options.on_warning`, and are kept in the result too.
COVKIT_API result<findings> examine(const std::vector<std::string>& inputs, const change_options& change = {},
                                    const load_options& options = {});

/// The same as diff(*load(inputs, options), change, where), but files that the patch does not
/// touch are skipped before they are parsed or solved.
COVKIT_API result<coverage> load_diff(const std::vector<std::string>& inputs, const patch& change,
                                      const diff_options& where = {}, const load_options& options = {});

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/change_body.hpp>
#endif
