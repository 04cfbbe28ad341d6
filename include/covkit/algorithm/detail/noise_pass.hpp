// Runs the noise filters over a coverage, counts what each one drops, and says what kept one from working.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/noise_rule.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/core/detail/parallel.hpp>
#include <covkit/model/detail/coverage_subset.hpp>

namespace covkit::detail {

struct noise_setting {
  warning_handler on_warning = {};
  crew workers = {};
  /// Once it is true, the result does not matter.
  std::function<bool()> is_stopped = {};
  /// The coverage is a few files of many, so it is no surprise if a filter finds nothing in them.
  bool is_excerpt = false;
  /// The sources that an earlier step missed, so that one warning counts each file once.
  std::set<std::string> missing = {};
};

inline std::vector<dropped_points> filters_in(const noise_options& options) {
  std::vector<dropped_points> on;
  if (options.exclude_functions) on.push_back({noise_filter::exclude_functions});
  if (options.exclude_lines) on.push_back({noise_filter::exclude_lines});
  if (options.exclude_branches) on.push_back({noise_filter::exclude_branches});
  if (options.exception) on.push_back({noise_filter::exception});
  if (options.branch) on.push_back({noise_filter::branch});
  if (options.brace) on.push_back({noise_filter::brace});
  return on;
}

/// Why a filter had nothing to act on.
constexpr std::string_view idle_reason(noise_filter filter) noexcept {
  switch (filter) {
    case noise_filter::exclude_functions: return "no function has a name that is to be excluded";
    case noise_filter::exclude_lines: return "no measured line has a text that is to be excluded";
    case noise_filter::exclude_branches: return "no line with branches has a text whose branches are to be excluded";
    case noise_filter::exception:
      return "no exception branch is dropped, as the input marks none: only GCC's output and 2.x tracefiles do";
    case noise_filter::branch:
      return "the branch filter has nothing to act on: it needs GCC-style branches, and their C or C++ source";
    case noise_filter::brace:
      return "the brace filter has nothing to act on: it needs lines, and their C or C++ source";
  }
  return {};
}

/// rules[i] is that of files[i].
inline void explain_noise(std::span<const file_view> files, std::span<const noise_rule> rules,
                          std::span<const dropped_points> filters, const noise_setting& how) {
  if (!how.on_warning) return;
  std::set<std::string> missing = how.missing;
  warning endless{
      warning_kind::unknown_extent,
      "this function is excluded, but its lines stay, as neither the input nor the source tells where it ends",
      {},
      0};
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (rules[i].lacks_source()) missing.emplace(files[i].path);
    const excluded_functions& functions = rules[i].functions();
    if (endless.count == 0 && functions.without_extent() != 0)
      endless.where = {std::string(files[i].path), functions.first_without_extent()};
    endless.count += functions.without_extent();
  }
  if (!missing.empty()) {
    how.on_warning({warning_kind::missing_source,
                    "cannot read this source file, so no filter or marker that needs its text applies",
                    {*missing.begin()},
                    missing.size()});
  }
  if (endless.count != 0) how.on_warning(endless);

  const bool has_branches =
      std::any_of(files.begin(), files.end(), [](const file_view& file) { return !file.branches.empty(); });
  std::string reasons;
  for (const dropped_points& filter : filters) {
    const auto gives_work = [&](const noise_rule& rule) { return rule.gives_work_to(filter.by); };
    const bool is_idle =
        filter.by == noise_filter::exception
            ? (has_branches || !how.is_excerpt) && std::none_of(files.begin(), files.end(), has_branch_marks)
            : !how.is_excerpt && std::none_of(rules.begin(), rules.end(), gives_work);
    if (is_idle) reasons += concat(reasons.empty() ? "" : "; ", idle_reason(filter.by));
  }
  if (!reasons.empty()) warn(how.on_warning, warning_kind::idle_filter, std::move(reasons));
}

inline filtered_coverage run_noise_filters(const coverage& data, source_shelf& sources, const noise_options& options,
                                           const noise_setting& how) {
  filtered_coverage out{data, data, filters_in(options)};
  if (out.dropped.empty()) return out;
  const coverage summed = forget_test_names(data);
  const std::span<const file_view> files = summed.files();
  std::vector<noise_rule> rules(files.size());
  macro_finder macros(sources);
  parallel_for(files.size(), how.workers, [&](std::size_t index, std::size_t) {
    if (how.is_stopped && how.is_stopped()) return;
    rules[index] = noise_rule(files[index], options, sources, macros);
    // A header may still be searched for macros.
    if (!options.branch || !is_header(files[index].path)) sources.release(files[index].path);
  });

  coverage_subset kept(data);
  for (std::size_t i = 0; i < files.size(); ++i) {
    for_each_kind([&](auto kind) {
      for (const auto& key : kind.of(files[i]).keys) {
        const std::optional<noise_filter> filter = rules[i].dropper_of(key);
        if (!filter) continue;
        ++kind.of(*std::find_if(out.dropped.begin(), out.dropped.end(),
                                [&](const dropped_points& each) { return each.by == *filter; }));
      }
    });
    for (const file_view& record : data.find(files[i].path)) {
      kept.add(record, [&](const auto& key) { return !rules[i].dropper_of(key); });
    }
  }
  out.data = std::move(kept).take();
  explain_noise(files, rules, out.dropped, how);
  return out;
}

}  // namespace covkit::detail
