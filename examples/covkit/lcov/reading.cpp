#include "reading.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include <covkit/algorithm/checksums.hpp>
#include <covkit/algorithm/demangle.hpp>
#include <covkit/algorithm/markers.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/io/detail/folder.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/model/detail/point_filter.hpp>

#include "../console.hpp"
#include "../inputs.hpp"
#include "perl_patterns.hpp"

namespace cli::lcov {
namespace {

using covkit::detail::concat;

/// `rewriters` apply to each path before --substitute.
covkit::result<covkit::load_options> loading_for(const request& call, std::vector<rewriter> rewriters = {}) {
  for (const std::string& expression : call.substitutions) {
    COVKIT_ASSIGN(rewriters.emplace_back(), compile_substitution(expression));
  }
  covkit::load_options load{.include = call.include,
                            .exclude = call.exclude,
                            .keep_going = call.keep_going,
                            .allow_empty = true,
                            .threads = call.threads,
                            .limits = call.limits,
                            .on_progress = call.quiet ? covkit::progress_handler{} : progress_bar()};
  // Scripts pass the names of all changed files as patterns, and lcov 1.16 says nothing of those that match none.
  load.on_warning = [](const covkit::warning& note) {
    if (note.kind != covkit::warning_kind::unused_pattern) say_warning(note);
  };
  if (rewriters.empty()) return load;
  load.rename = [rewriters = std::move(rewriters)](std::string_view recorded) {
    std::string path(recorded);
    for (const rewriter& rewrite : rewriters) path = rewrite(path);
    return path;
  };
  return load;
}

/// As lcov does, this drops a section that has no line.
covkit::result<covkit::coverage> with_wanted_points(const request& call, const covkit::coverage& data, bool checksums) {
  covkit::detail::coverage_subset wanted(data);
  for (covkit::file_view file : data.files()) {
    if (!call.functions) file.functions = {};
    if (!call.branches) file.branches = {};
    if (!call.conditions) file.conditions = {};
    if (!checksums) file.checksums = {};
    if (!file.lines.empty()) wanted.add(file);
  }
  covkit::coverage kept = std::move(wanted).take();
  if (call.forget_test_names) kept = covkit::forget_test_names(kept);
  return call.demangle ? covkit::demangle_functions(kept, say_warning) : kept;
}

bool has_own_markers(const capture_request& capture) {
  return !capture.line_marker.empty() || !capture.branch_marker.empty() || !capture.exception_branch_marker.empty();
}

/// The library takes plain words for markers, so each line that a pattern matches is given one.
covkit::result<covkit::coverage> apply_own_markers(const capture_request& capture, const covkit::coverage& data) {
  covkit::marker_options words{.lcov_only = true};
  const std::pair<const std::string&, std::vector<std::string>&> kinds[] = {
      {capture.line_marker, words.line},
      {capture.branch_marker, words.branch_line},
      {capture.exception_branch_marker, words.exception_branch_line}};
  std::vector<std::pair<matcher, std::string>> rules;
  for (const auto& kind : kinds) {
    if (kind.first.empty()) continue;
    COVKIT_ASSIGN(matcher matches, compile_search(kind.first));
    rules.emplace_back(std::move(matches), kind.second.emplace_back(concat("\1marker", rules.size())));
  }
  const auto marked_source = [&](std::string_view path) -> std::optional<std::string> {
    const std::optional<std::string> source = covkit::disk_sources()(path);
    if (!source) return std::nullopt;
    std::string marked;
    for (std::string_view rest = covkit::detail::without_bom(*source); !rest.empty(); marked += '\n') {
      std::string_view line = covkit::detail::take_until(rest, '\n');
      if (line.ends_with('\r')) line.remove_suffix(1);
      marked += line;
      for (const auto& rule : rules) marked += rule.first(line) ? rule.second : "";
    }
    return marked;
  };
  return covkit::apply_markers(data, marked_source, words, say_warning);
}

/// The compiler may have recorded a folder with its links resolved, or as the shell spelled it.
matcher inside_project(const capture_request& capture) {
  std::vector<std::string> given = capture.folders;
  if (!capture.base_folder.empty()) given.push_back(capture.base_folder);
  const char* const shell_folder = std::getenv("PWD");
  const bool in_shell_folder =
      shell_folder != nullptr && covkit::detail::real_path(shell_folder) == covkit::detail::real_path(".");
  std::vector<std::string> folders;
  for (const std::string& folder : given) {
    folders.push_back(covkit::detail::absolute_path(folder));
    folders.push_back(covkit::detail::real_path(folder));
    if (in_shell_folder) folders.push_back(covkit::detail::join_path(shell_folder, folder));
  }
  return [folders = std::move(folders)](std::string_view path) {
    return std::any_of(folders.begin(), folders.end(),
                       [&](const std::string& folder) { return covkit::detail::path_below(path, folder).has_value(); });
  };
}

covkit::result<covkit::load_options> loading_for_capture(const request& call) {
  const capture_request& capture = call.capture;
  std::vector<rewriter> adjustments;
  if (!capture.path_adjustment.empty()) {
    COVKIT_ASSIGN(adjustments.emplace_back(), compile_adjustment(capture.path_adjustment));
  }
  COVKIT_ASSIGN(covkit::load_options load, loading_for(call, std::move(adjustments)));
  load.objects = capture.initial ? covkit::gcov_objects::baseline : covkit::gcov_objects::all;
  load.keep_going |= capture.keep_going;
  load.base_folder = capture.base_folder;
  load.markers = capture.markers && !has_own_markers(capture);
  load.marker_names.lcov_only = true;
  load.exception_branches = capture.exception_branches;
  if (!capture.external) load.keep = inside_project(capture);
  return load;
}

/// load() would take a folder's LLVM profiles too, and lcov knows nothing of those.
covkit::result<std::vector<std::string>> find_objects(const capture_request& capture) {
  std::vector<std::string_view> extensions{capture.initial ? ".gcno" : ".gcda"};
  if (capture.all && !capture.initial) extensions.emplace_back(".gcno");
  std::vector<std::string> all;
  for (const std::string& folder : capture.folders) {
    COVKIT_ASSIGN(const std::vector<std::string> found, find_in_folder(capture, folder, extensions));
    if (found.empty())
      say_warning(
          {covkit::warning_kind::empty_input, concat("the folder holds no ", extensions.back(), " file"), {folder}});
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

covkit::result<covkit::coverage> under_test_name(const covkit::coverage& data, const std::string& wanted) {
  std::string name = wanted;
  const auto foreign = [](char c) { return !covkit::detail::is_letter(c) && !covkit::detail::is_digit(c); };
  std::replace_if(name.begin(), name.end(), foreign, '_');
  if (name != wanted) say("warning: a test name holds only letters, digits and _, so it is " + name);
  covkit::merger named;
  for (covkit::file_view file : data.files()) {
    file.test_name = name;
    COVKIT_TRY(named.put(file));
  }
  return named.take();
}

/// As a shell would expand it: no wildcard crosses a "/".
std::vector<std::string> expand_wildcards(const std::string& name) {
  const std::string pattern = covkit::detail::fold_path(name);
  const std::size_t wildcard = pattern.find_first_of("*?");
  if (wildcard == std::string::npos) return {};
  const std::string folder(covkit::detail::parent_path(std::string_view(pattern).substr(0, wildcard)));
  const auto fits = [&](std::string_view base) {
    return covkit::detail::glob_matches(covkit::detail::base_name(pattern), base);
  };
  const bool recursive = pattern.find('/', wildcard) != std::string::npos;
  const auto found = covkit::detail::find_files(folder.empty() ? "." : folder, fits, {recursive});
  const auto depth = [](const std::string& path) { return std::count(path.begin(), path.end(), '/'); };
  std::vector<std::string> matches;
  for (std::size_t i = 0; found && i < found->size(); ++i) {
    std::string path = covkit::detail::fold_path((*found)[i]);
    if (depth(path) == depth(pattern) && covkit::detail::glob_matches(pattern, path))
      matches.push_back(std::move(path));
  }
  return matches;
}

}  // namespace

covkit::result<std::vector<std::string>> find_in_folder(const capture_request& where, const std::string& folder,
                                                        const std::vector<std::string_view>& extensions) {
  const auto wanted = [&](std::string_view name) {
    return std::any_of(extensions.begin(), extensions.end(), [&](std::string_view end) { return name.ends_with(end); });
  };
  if (wanted(folder) && covkit::detail::is_regular_file(folder)) return std::vector{folder};
  return covkit::detail::find_files(folder, wanted, {where.recursive, where.follow_links});
}

covkit::result<covkit::coverage> read_capture(const request& call) {
  const capture_request& capture = call.capture;
  COVKIT_ASSIGN(const covkit::load_options load, loading_for_capture(call));
  COVKIT_ASSIGN(const std::vector<std::string> objects, find_objects(capture));
  COVKIT_ASSIGN(covkit::coverage data, load_inputs(objects, load));
  if (capture.markers && has_own_markers(capture)) {
    COVKIT_ASSIGN(data, apply_own_markers(capture, data));
  }
  COVKIT_ASSIGN(data, with_wanted_points(call, data, false));
  if (capture.checksums) {
    COVKIT_ASSIGN(data, covkit::add_checksums(data, covkit::disk_sources(), say_warning));
  }
  return capture.test_name.empty() || call.forget_test_names ? data : under_test_name(data, capture.test_name);
}

covkit::result<std::vector<std::string>> find_tracefiles(const std::vector<std::string>& names) {
  std::vector<std::string> files;
  for (const std::string& name : names) {
    const std::vector<std::string> found =
        name == "-" || covkit::detail::path_exists(name) ? std::vector{name} : expand_wildcards(name);
    // Checked here, since --ignore-errors must not turn a wrong name into an empty result.
    if (found.empty()) {
      return covkit::detail::io_error(name, "read", std::make_error_code(std::errc::no_such_file_or_directory));
    }
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

covkit::result<covkit::coverage> read_tracefiles(const request& call, const std::vector<std::string>& files) {
  COVKIT_ASSIGN(covkit::load_options load, loading_for(call));
  if (call.what == operation::remove)
    load.exclude.insert(load.exclude.end(), call.operands.begin(), call.operands.end());
  if (call.what == operation::extract) {
    // Not `include`: both lists must hold, and no pattern at all keeps nothing.
    std::vector<covkit::detail::path_pattern> patterns(call.operands.begin(), call.operands.end());
    load.keep = [patterns = std::move(patterns)](std::string_view path) {
      return std::any_of(patterns.begin(), patterns.end(), [&](const auto& pattern) { return pattern.matches(path); });
    };
  }
  COVKIT_ASSIGN(const covkit::coverage data, load_inputs(files, load));
  return with_wanted_points(call, data, call.checksums);
}

}  // namespace cli::lcov
