// Differential coverage: what a change gained and lost.
//
// Test names are summed, and go into the per-test index. Files that only the base has are in no category, as in lcov.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/comparison.hpp>
#include <covkit/algorithm/component.hpp>
#include <covkit/algorithm/marker_options.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/core/executor.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/patch.hpp>

namespace covkit {

struct compare_options {
  /// The coverage before the change.
  std::optional<coverage> base = {};
  /// Without one, `base` is another run of the same source.
  std::optional<covkit::patch> patch = {};
  /// The folder that the patch's paths, and relative covered paths, are relative to.
  std::string root = {};
  /// Hears what diff() says of the patch, the doubts about changed files, warning_kind::no_common_base if no file has a
  /// base, and else warning_kind::only_in_base.
  warning_handler on_warning = {};

  /// Gives sources by their paths joined to the root. Without it, the diff's own text tells code from comments.
  source_provider source = {};
  /// Whether a changed file, by that same path, passes the patterns that the coverage went through.
  std::function<bool(std::string_view path)> is_selected = {};
  /// Code that markers exclude needs no data.
  bool markers = true;
  marker_options marker_names = {};
  /// If the coverage was cut down to the files that the patch touches, the paths of the others.
  std::vector<std::string> covered_paths = {};
  /// Keep only the points on added lines, as diff() does. Unlike a coverage that diff() has cut, the whole one still
  /// shows which changed files are measured. It needs a patch, and no base.
  bool changed_points_only = false;
  /// The coverage before noise filters, if any ran. Code that they took out does not count as lacking data.
  std::optional<coverage> unfiltered = {};
  std::vector<component> components = {};
  /// 0 is one per processor.
  std::size_t threads = 1;
  covkit::executor executor = {};
};

/// Follows renames. Functions pair by name; one that starts on an added line is new.
/// Without a patch, a file whose checksums or version differ from the base's is an error.
COVKIT_API result<comparison> compare(const coverage& now, const compare_options& options);

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/compare_body.hpp>
#endif
