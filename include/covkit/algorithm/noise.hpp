// Takes out of a coverage the points that say nothing about its tests: those that the compiler made up, and those
// that the caller picks by source text or by function name. docs/noise.md has the rules.
//
// No filter looks at a count, so two runs of one build lose the same points. Branches that stay keep their numbers.
// The result shares the input's unchanged records. Nothing fails: what cannot be judged stays.
#pragma once

#include <string_view>

#include <covkit/algorithm/noise_options.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/source_path.hpp>

namespace covkit {

/// `source` is asked at most once for a path: a covered file, or a header that one may include. Missing sources give
/// one warning for all, and a filter that has nothing to act on gives warning_kind::idle_filter.
COVKIT_API filtered_coverage filter_noise(const coverage& data, const source_provider& source,
                                          const noise_options& options, const warning_handler& on_warning = {});

/// Judges by the spelling alone. `root` is absolute, and a relative path starts from it.
inline bool is_below_root(std::string_view root, std::string_view path) {
  return detail::path_below(detail::comparable_path(root, path), detail::comparable_path(root, ".")).has_value();
}

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/noise_body.hpp>
#endif
