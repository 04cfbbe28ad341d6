#include "reading.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <covkit/algorithm/checksums.hpp>
#include <covkit/algorithm/demangle.hpp>
#include <covkit/algorithm/markers.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/algorithm/narrow.hpp>
#include <covkit/algorithm/points.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/io/spread_threads.hpp>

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
                            .on_progress = call.quiet ? covkit::progress_handler{} : progress_bar(),
                            .executor = covkit::spread_threads()};
  // Scripts pass the names of all changed files as patterns, and lcov 1.16 says nothing of those that match none.
  load.on_warning = [](const covkit::warning& note) {
    namespace kind = covkit::warning_kind;
    if (note.kind != kind::unused_pattern && note.kind != kind::idle_filter && note.kind != kind::unreachable_ran)
      say_warning(note);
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
  std::vector<covkit::point_kind> unwanted;
  if (!call.functions) unwanted.push_back(covkit::point_kind::functions);
  if (!call.branches) unwanted.push_back(covkit::point_kind::branches);
  if (!call.conditions) unwanted.push_back(covkit::point_kind::conditions);
  covkit::coverage kept = covkit::narrow_files(data, [&](covkit::file_view file) {
    if (!checksums) file.checksums = {};
    return file.lines.empty() ? covkit::file_view{} : covkit::drop_points(file, unwanted);
  });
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
  if (!capture.external) {
    std::vector<std::string> folders = capture.folders;
    if (!capture.base_folder.empty()) folders.push_back(capture.base_folder);
    load.keep = covkit::inside_folders(folders);
  }
  return load;
}

/// load() would take a folder's LLVM profiles too, and lcov knows nothing of those.
covkit::result<std::vector<std::string>> find_objects(const request& call) {
  const capture_request& capture = call.capture;
  std::vector<std::string_view> extensions{capture.initial ? ".gcno" : ".gcda"};
  if (capture.all && !capture.initial) extensions.emplace_back(".gcno");
  std::vector<std::string> all;
  for (const std::string& folder : capture.folders) {
    COVKIT_ASSIGN(const std::vector<std::string> found, covkit::search_folder(folder, extensions, searching_for(call)));
    if (found.empty())
      say_warning(
          {covkit::warning_kind::empty_input, concat("the folder holds no ", extensions.back(), " file"), {folder}});
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

covkit::coverage under_test_name(const covkit::coverage& data, const std::string& wanted) {
  std::string name = wanted;
  const auto foreign = [](char c) { return !covkit::detail::is_letter(c) && !covkit::detail::is_digit(c); };
  std::replace_if(name.begin(), name.end(), foreign, '_');
  if (name != wanted) say("warning: a test name holds only letters, digits and _, so it is " + name);
  return covkit::with_test_name(data, name);
}

}  // namespace

covkit::search_options searching_for(const request& call) {
  // lcov 1.16 goes on after a subfolder that it cannot list, such as lost+found.
  return {call.capture.recursive, call.capture.follow_links, true, say_warning};
}

covkit::result<covkit::coverage> read_capture(const request& call) {
  const capture_request& capture = call.capture;
  COVKIT_ASSIGN(const covkit::load_options load, loading_for_capture(call));
  COVKIT_ASSIGN(const std::vector<std::string> objects, find_objects(call));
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
    // A missing file fails here, since --ignore-errors must not turn a wrong name into an empty result.
    COVKIT_ASSIGN(const std::vector<std::string> found, covkit::expand_wildcards(name));
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

covkit::result<covkit::coverage> read_tracefiles(const request& call, const std::vector<std::string>& files) {
  COVKIT_ASSIGN(covkit::load_options load, loading_for(call));
  if (call.what == operation::remove)
    load.exclude.insert(load.exclude.end(), call.operands.begin(), call.operands.end());
  const bool extracts = call.what == operation::extract;
  if (extracts) load.include = call.operands;
  if (extracts && call.operands.empty()) load.keep = [](std::string_view) { return false; };
  COVKIT_ASSIGN(covkit::coverage data, load_inputs(files, load));
  if (extracts && !call.include.empty()) {
    covkit::merger in_both_lists;
    COVKIT_TRY(covkit::copy(data.read() | covkit::extract(call.include), in_both_lists));
    data = in_both_lists.take();
  }
  return with_wanted_points(call, data, call.checksums);
}

}  // namespace cli::lcov
