#include "reading.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <covkit/algorithm/checksums.hpp>
#include <covkit/algorithm/demangle.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/algorithm/narrow.hpp>
#include <covkit/algorithm/points.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/io/spread_threads.hpp>

#include "../console.hpp"
#include "../inputs.hpp"
#include "path_patterns.hpp"
#include "perl_patterns.hpp"

namespace cli::lcov {
namespace {

using covkit::detail::concat;

std::filesystem::path native_path(std::string_view path) { return std::u8string(path.begin(), path.end()); }

bool is_on_disk(std::string_view path) {
  std::error_code ignored;
  return std::filesystem::exists(native_path(path), ignored);
}

std::string with_links_resolved(std::string_view path) {
  std::error_code failure;
  const std::u8string real = std::filesystem::canonical(native_path(path), failure).u8string();
  return failure ? std::string(path) : std::string(real.begin(), real.end());
}

rewriter searching_in(std::vector<std::string> folders) {
  return [folders = std::move(folders)](std::string_view path) {
    if (native_path(path).is_absolute() || is_on_disk(path)) return std::string(path);
    for (const std::string& folder : folders) {
      if (std::string place = concat(folder, '/', path); is_on_disk(place)) return place;
    }
    return std::string(path);
  };
}

/// What happens to each path, in order.
covkit::result<std::vector<rewriter>> rewriters_for(const request& call) {
  const capture_request& capture = call.capture;
  const bool captures = call.what == operation::capture;
  std::vector<rewriter> steps;
  if (captures && !capture.path_adjustment.empty()) {
    COVKIT_ASSIGN(steps.emplace_back(), compile_adjustment(capture.path_adjustment));
  }
  for (const std::string& expression : call.substitutions) {
    COVKIT_ASSIGN(steps.emplace_back(), compile_substitution(expression));
  }
  if (!call.source_folders.empty()) steps.push_back(searching_in(call.source_folders));
  if (captures && capture.follow_links && capture.resolve_sources) steps.emplace_back(with_links_resolved);
  return steps;
}

void keep_only(covkit::load_options& load, matcher wanted) {
  load.keep = [earlier = std::move(load.keep), wanted = std::move(wanted)](std::string_view path) {
    return (!earlier || earlier(path)) && wanted(path);
  };
}

/// As lcov does, this drops a section that has no line.
covkit::result<covkit::coverage> with_wanted_points(const request& call, const covkit::coverage& data) {
  const bool checksums = call.checksums && call.what != operation::capture;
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

/// Loads, and then says what the patterns may have missed.
covkit::result<covkit::coverage> load_watching(const request& call, const std::vector<std::string>& inputs,
                                               covkit::load_options load) {
  pattern_watch watch(load, call.as_lcov2, call.ignores_unused);
  COVKIT_ASSIGN(covkit::coverage data, load_inputs(inputs, load));
  watch.warn_of_partial_matches();
  return data;
}

covkit::result<covkit::load_options> loading_for_capture(const request& call) {
  const capture_request& capture = call.capture;
  COVKIT_ASSIGN(covkit::load_options load, loading_for(call));
  load.objects = capture.initial ? covkit::gcov_objects::baseline : covkit::gcov_objects::all;
  load.keep_going |= capture.keep_going;
  load.base_folder = capture.base_folder;
  load.notes_folders = capture.notes_folders;
  load.markers = capture.markers && !has_own_markers(capture);
  load.marker_names.lcov_only = true;
  load.exception_branches = capture.exception_branches;
  if (!capture.external) {
    std::vector<std::string> folders = capture.folders;
    if (!capture.base_folder.empty()) folders.push_back(capture.base_folder);
    keep_only(load, covkit::inside_folders(folders));
  }
  return load;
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

covkit::result<covkit::load_options> loading_for(const request& call) {
  covkit::load_options load{.include = call.include,
                            .exclude = call.exclude,
                            .keep_going = call.keep_going,
                            .allow_empty = true,
                            .threads = call.threads,
                            .limits = call.limits,
                            .on_warning = say_warning,
                            .on_progress = call.quiet ? covkit::progress_handler{} : progress_bar(),
                            .executor = covkit::spread_threads()};
  COVKIT_ASSIGN(std::vector<rewriter> rewriters, rewriters_for(call));
  if (!rewriters.empty()) {
    load.rename = [rewriters = std::move(rewriters)](std::string_view recorded) {
      std::string path(recorded);
      for (const rewriter& rewrite : rewriters) path = rewrite(path);
      return path;
    };
  }
  if (call.filters.has("missing")) keep_only(load, is_on_disk);
  COVKIT_ASSIGN(point_filter filter, compile_filters(call));
  load.refine = [&call, filter = std::move(filter)](
                    const covkit::coverage& data,
                    const covkit::source_provider& source) -> covkit::result<covkit::coverage> {
    COVKIT_ASSIGN(const covkit::coverage kept, with_wanted_points(call, data));
    return filter(kept, source);
  };
  return load;
}

// load() would take a folder's LLVM profiles too, and lcov knows nothing of those.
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

covkit::result<covkit::coverage> read_capture(const request& call, const std::vector<std::string>& objects) {
  const capture_request& capture = call.capture;
  COVKIT_ASSIGN(const covkit::load_options load, loading_for_capture(call));
  COVKIT_ASSIGN(covkit::coverage data, load_watching(call, objects, load));
  if (capture.checksums) {
    COVKIT_ASSIGN(data, covkit::add_checksums(data, covkit::disk_sources(), say_warning));
  }
  return capture.test_name.empty() || call.forget_test_names ? data : under_test_name(data, capture.test_name);
}

covkit::result<std::vector<std::string>> find_tracefiles(const request& call, const std::vector<std::string>& names) {
  std::vector<std::string> files;
  for (const std::string& name : names) {
    // A missing file fails here, since --ignore-errors must not turn a wrong name into an empty result.
    COVKIT_ASSIGN(const std::vector<std::string> found, covkit::expand_wildcards(name));
    for (const std::string& path : found) {
      if (std::error_code ignored; !std::filesystem::is_directory(native_path(path), ignored)) {
        files.push_back(path);
        continue;
      }
      COVKIT_ASSIGN(const std::vector<std::string> inside, covkit::search_folder(path, {call.tracefile_ending}));
      if (inside.empty()) {
        return covkit::error{
            covkit::error_code::no_data, concat("the folder holds no *", call.tracefile_ending, " file"), {path}};
      }
      files.insert(files.end(), inside.begin(), inside.end());
    }
  }
  if (call.sorts_inputs) std::sort(files.begin(), files.end());
  return files;
}

covkit::result<covkit::coverage> read_tracefiles(const request& call, const std::vector<std::string>& files) {
  COVKIT_ASSIGN(covkit::load_options load, loading_for(call));
  const bool extracts = call.what == operation::extract;
  // 2.x has one list for the patterns of --extract and --include. In 1.16's way a file must pass both.
  const bool needs_both = extracts && !call.as_lcov2 && !call.include.empty();
  if (needs_both) load.include.clear();
  if (extracts || call.what == operation::remove) {
    std::vector<std::string>& patterns = extracts ? load.include : load.exclude;
    patterns.insert(patterns.end(), call.operands.begin(), call.operands.end());
  }
  if (extracts && load.include.empty()) load.keep = [](std::string_view) { return false; };
  COVKIT_ASSIGN(covkit::coverage data, load_watching(call, files, load));
  if (!needs_both) return data;
  covkit::merger in_both_lists;
  COVKIT_TRY(covkit::copy(data.read() | covkit::extract(call.include), in_both_lists));
  return in_both_lists.take();
}

}  // namespace cli::lcov
