// The definitions for change.hpp.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/changed_coverage.hpp>
#include <covkit/algorithm/detail/patch_scope.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/load.hpp>
#include <covkit/load/change.hpp>

namespace covkit {
namespace detail {

/// The sources on disk are the new ones. Their markers would fall on the wrong lines of the base, and could hide a
/// loss.
inline load_options options_for_base(load_options options, const change_options& change) {
  if (!change.patch) return options;
  std::set<std::string> edited;
  for (const file_patch& file : change.patch->files) edited.insert(comparable_path(change.root, file.old_path));
  options.source = [edited = std::move(edited), root = change.root,
                    source = options.source ? options.source : disk_sources(change.root)](std::string_view path) {
    return edited.contains(comparable_path(root, path)) ? std::string() : source(path);
  };
  return options;
}

}  // namespace detail

COVKIT_API result<findings> examine(const std::vector<std::string>& inputs, const change_options& change,
                                    const load_options& options) {
  findings found;
  load_options loading = options;
  loading.on_warning = [&](const warning& note) {
    found.warnings.push_back(note);
    if (options.on_warning) options.on_warning(note);
  };
  compare_options against{.patch = change.patch, .root = change.root};
  if (change.patch && change.bases.empty() && !change.with_context) {
    COVKIT_ASSIGN(found.data, load_diff(inputs, *change.patch, {change.root, loading.on_warning}, loading));
    COVKIT_ASSIGN(found.compared, compare(found.data, against));
    return found;
  }
  COVKIT_ASSIGN(const coverage whole, load(inputs, loading));
  found.data = whole;
  if (!change.patch && change.bases.empty() && !change.for_reports) return found;
  if (whole.empty()) return error{error_code::no_data, "no source file is left after the filters"};
  if (change.patch) {
    COVKIT_ASSIGN(found.data, diff(whole, *change.patch, {change.root}));
  }
  const bool changed_points_only = change.patch && change.bases.empty();
  if (changed_points_only) {
    COVKIT_ASSIGN(found.compared, compare(found.data, against));
  } else if (!change.bases.empty()) {
    COVKIT_ASSIGN(against.base, load(change.bases, detail::options_for_base(loading, change)));
  }
  against.on_warning = loading.on_warning;
  COVKIT_ASSIGN((changed_points_only ? found.in_context : found.compared), compare(whole, against));
  return found;
}

COVKIT_API result<coverage> load_diff(const std::vector<std::string>& inputs, const patch& change,
                                      const diff_options& where, const load_options& options) {
  detail::patch_scope scope(change, where.root);
  load_options narrowed = options;
  narrowed.keep = [&](std::string_view path) {
    return (!options.keep || options.keep(path)) && scope.visit(path) != nullptr;
  };
  COVKIT_ASSIGN(const coverage touched, load(inputs, narrowed));
  return detail::changed_coverage(touched, scope, where.on_warning);
}

}  // namespace covkit
