// The definitions for per_test.hpp.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/impact/tests.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/load.hpp>
#include <covkit/load/detail/path_rules.hpp>
#include <covkit/load/per_test.hpp>

namespace covkit {
namespace detail {

/// A snapshot lists its tests apart from its files. Any other input may name a test only in a file that is left out,
/// so it is read whole.
inline result<coverage> load_for_files(const std::vector<std::string>& inputs,
                                       const std::set<std::string_view>& base_names, load_options options) {
  options.index_tests = options.test_names = true;
  const auto is_snapshot = [](const std::string& name) { return name.ends_with(".covkit"); };
  if (options.per_test.empty() && std::all_of(inputs.begin(), inputs.end(), is_snapshot)) {
    options.keep = [&base_names, keep = std::move(options.keep)](std::string_view path) {
      return base_names.contains(path.substr(path.find_last_of("/\\") + 1)) && (!keep || keep(path));
    };
  }
  return load(inputs, options);
}

}  // namespace detail

COVKIT_API result<test_selection> load_tests_of_lines(const std::vector<std::string>& inputs, std::string_view path,
                                                      line_range lines, const load_options& options) {
  COVKIT_ASSIGN(const coverage data,
                detail::load_for_files(inputs, {path.substr(path.find_last_of("/\\") + 1)}, options));
  return tests_of_lines(data, path, lines, options.root);
}

COVKIT_API result<test_selection> load_affected_tests(const std::vector<std::string>& inputs, const patch& change,
                                                      const load_options& options, bool narrow) {
  const load_options patterns{.exclude = options.exclude, .root = options.root};
  impact_options asked{.root = options.root,
                       .source = options.source ? options.source : disk_sources(options.root),
                       .matters = detail::selector_for(patterns),
                       .narrow = narrow};
  load_options loading = options;
  loading.exclude.clear();
  loading.noise = {};
  loading.markers = loading.shows_source = false;
  loading.on_warning = [&](const warning& note) {
    asked.warnings.push_back(note);
    if (options.on_warning) options.on_warning(note);
  };
  std::set<std::string_view> names;
  for (const file_patch& file : change.files) names.insert(detail::base_name(file.old_path));
  COVKIT_ASSIGN(const coverage data, detail::load_for_files(inputs, names, std::move(loading)));
  return affected_tests(data, change, asked);
}

}  // namespace covkit
