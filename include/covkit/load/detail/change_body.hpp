// The definitions for change.hpp.
#pragma once

#include <algorithm>
#include <functional>
#include <mutex>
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
#include <covkit/load/detail/base_sources.hpp>
#include <covkit/load/detail/path_rules.hpp>

namespace covkit {
namespace detail {

inline bool is_for_one_of(const path_mapping& input_folder, const std::vector<std::string>& names) {
  return std::any_of(names.begin(), names.end(),
                     [&](const std::string& name) { return is_same_input(name, input_folder.from); });
}

inline load_options options_for_inputs(load_options options, const std::vector<std::string>& inputs,
                                       const change_options& change) {
  std::erase_if(options.input_folders, [&](const path_mapping& rule) {
    return is_for_one_of(rule, change.bases) && !is_for_one_of(rule, inputs);
  });
  return options;
}

/// The base goes through the same filters, on its own text. What they drop is only told of the other inputs.
inline load_options options_for_base(load_options options, const change_options& change) {
  options.on_filtered = {};
  std::erase_if(options.input_folders, [&](const path_mapping& rule) { return !is_for_one_of(rule, change.bases); });
  // The base has none of the inputs' tests. Its own tell who used to run a line, whatever the outputs show.
  options.per_test.clear();
  options.test_name.clear();
  options.test_names = options.index_tests = true;
  options.on_warning = [handler = options.on_warning](const warning& note) {
    // The sources are meant to be newer than the base.
    if (handler && note.kind != warning_kind::idle_filter && note.kind != warning_kind::newer_source) handler(note);
  };
  if (!change.patch) return options;
  // An empty text has no markers, which is harmless. A filter that cannot work is worth a warning.
  std::optional<std::string> otherwise =
      reads_sources(options.noise) || options.refine ? std::nullopt : std::optional<std::string>("");
  options.source = sources_before(*change.patch, change.root,
                                  options.source ? options.source : disk_sources(change.root), std::move(otherwise));
  return options;
}

/// Also tells `into` every covered path, and what the noise filters were given.
/// If `narrow`, it parses only the files that are named like a changed one:
/// those that the patch touches, and those that may be one of them by another path.
inline result<coverage> load_for_patch(const std::vector<std::string>& inputs, const patch& change, bool narrow,
                                       const load_options& options, compare_options& into) {
  std::set<std::string_view> names;
  for (const file_patch& file : change.files) {
    if (!file.new_path.empty()) names.insert({base_name(file.old_path), base_name(file.new_path)});
  }
  std::set<std::string, std::less<>> seen;
  std::mutex mutex;
  load_options watched = options;
  watched.keep = [&](std::string_view path) {
    if (options.keep && !options.keep(path)) return false;
    const std::lock_guard lock(mutex);
    if (!seen.contains(path)) seen.emplace(path);
    return !narrow || names.contains(base_name(path));
  };
  watched.on_filtered = [&](const filtered_coverage& outcome) {
    into.unfiltered = outcome.unfiltered;
    if (options.on_filtered) options.on_filtered(outcome);
  };
  result<coverage> loaded = load(inputs, watched);
  into.covered_paths.assign(seen.begin(), seen.end());
  return loaded;
}

inline error nothing_left() { return {error_code::no_data, "no source file is left after the filters"}; }

/// Fills all of `found` but its warnings.
inline result<void> examine_patch(const std::vector<std::string>& inputs, const change_options& change,
                                  const load_options& options, findings& found) {
  const bool has_base = !change.bases.empty();
  const auto is_selected = [&, selects = selector_for(options)](std::string_view path) {
    return selects(path) && (!options.keep || options.keep(path));
  };
  compare_options against{.patch = change.patch,
                          .root = change.root,
                          .on_warning = options.on_warning,
                          .source = options.source ? options.source : disk_sources(change.root),
                          .is_selected = is_selected,
                          .markers = options.markers,
                          .marker_names = options.marker_names,
                          .changed_points_only = !has_base,
                          .components = change.components,
                          .threads = options.threads,
                          .executor = options.executor};
  const bool narrow = !has_base && !change.with_context && !change.whole;
  COVKIT_ASSIGN(const coverage now,
                load_for_patch(inputs, *change.patch, narrow, options_for_inputs(options, inputs, change), against));
  if (against.covered_paths.empty()) return nothing_left();
  if (has_base) {
    COVKIT_ASSIGN(against.base, load(change.bases, options_for_base(options, change)));
  }
  if (!now.empty()) {
    COVKIT_ASSIGN(found.data, diff(now, *change.patch, {change.root}));
  }
  COVKIT_ASSIGN(found.compared, compare(now, against));
  if (has_base || !change.with_context) return {};
  against.changed_points_only = false;
  against.on_warning = {};
  COVKIT_ASSIGN(found.in_context, compare(now, against));
  return {};
}

}  // namespace detail

COVKIT_API result<findings> examine(const std::vector<std::string>& inputs, const change_options& change,
                                    const load_options& options) {
  findings found;
  load_options loading = options;
  if (loading.root.empty()) loading.root = change.root;
  loading.on_warning = [&](const warning& note) {
    found.warnings.push_back(note);
    if (options.on_warning) options.on_warning(note);
  };
  if (change.patch) {
    COVKIT_TRY(detail::examine_patch(inputs, change, loading, found));
    return found;
  }
  COVKIT_ASSIGN(found.data, load(inputs, detail::options_for_inputs(loading, inputs, change)));
  if (change.bases.empty() && !change.for_reports && (change.components.empty() || found.data.empty())) return found;
  if (found.data.empty()) return detail::nothing_left();
  compare_options against{.root = change.root,
                          .on_warning = loading.on_warning,
                          .components = change.components,
                          .threads = options.threads,
                          .executor = options.executor};
  if (!change.bases.empty()) {
    COVKIT_ASSIGN(against.base, load(change.bases, detail::options_for_base(loading, change)));
  }
  COVKIT_ASSIGN(found.compared, compare(found.data, against));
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
