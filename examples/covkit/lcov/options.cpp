// The options of lcov and geninfo, and those that genhtml shares with them.
#include <utility>

#include "request.hpp"

namespace cli::lcov {
namespace {

setter set_operation(request& into, operation what) {
  return [&into, what](const std::string& file) -> covkit::result<void> {
    if (into.what != operation::none && into.what != what) return bad_call("lcov", "a call takes only one operation");
    into.what = what;
    if (!file.empty()) into.files.push_back(file);
    return {};
  };
}

setter set_addition(request& into, addition what) {
  return [&into, what](const std::string&) -> covkit::result<void> {
    if (into.adds != addition::sum && into.adds != what) return bad_call("lcov", "a call takes only one kind of list");
    into.adds = what;
    return {};
  };
}

setter set_checksums(request& into, bool value) {
  return [&into, value](const std::string&) -> covkit::result<void> {
    into.checksums = into.capture.checksums = value;
    return {};
  };
}

/// As in 2.x, a list on the command line takes the place of the configuration's.
setter replace_list(std::vector<std::string>& list) {
  return [&list, is_first = true](const std::string& value) mutable {
    if (std::exchange(is_first, false)) list.clear();
    return append_to(list)(value);
  };
}

option_table joined(std::initializer_list<option_table> tables) {
  option_table all;
  for (const option_table& table : tables) all.insert(all.end(), table.begin(), table.end());
  return all;
}

option_table operations_of_1_16(request& into) {
  // 2.x takes the files of -a, -l and --summary from anywhere on the command line.
  return {
      {"-c, --capture", "", "read the .gcda files below the -d folders", set_operation(into, operation::capture)},
      {"-z, --zerocounters", "", "delete them", set_operation(into, operation::zero_counters)},
      {"-a, --add-tracefile", "[FILE]", "add up tracefiles, and those in folders", set_operation(into, operation::add)},
      {"-e, --extract", "FILE", "keep the sources that match a PATTERN", set_operation(into, operation::extract)},
      {"-r, --remove", "FILE", "drop the sources that match a PATTERN", set_operation(into, operation::remove)},
      {"-l, --list", "[FILE]", "print a row for each source", set_operation(into, operation::list)},
      {"--summary", "[FILE]", "print the totals", set_operation(into, operation::summary)},
      {"-o, --output-file", "FILE", "write here, and not to standard output; .gz compresses", set_text(into.output)},
      {"-d, --directory", "DIR", "a build folder; may be repeated", append_to(into.capture.folders)},
      {"--di", "DIR", "", append_to(into.capture.folders)},
      {"--list-full-path", "", "do not shorten the paths of --list", set_flag(into.list.full_paths)},
      {"--no-list-full-path", "", "", set_flag(into.list.full_paths, false)},
      // These only serve --diff.
      {"--path, --strip", "VALUE", "", nothing_to_do},
      {"--convert-filenames", "", "", nothing_to_do},
      {"--diff, -k, --kernel-directory, --to-package, --from-package", "VALUE", "", refuse},
  };
}

option_table capture_options_of_1_16(request& into) {
  capture_request& capture = into.capture;
  return {
      {"-b, --base-directory", "DIR", "where relative source names start", set_text(capture.base_folder)},
      {"-i, --initial", "", "capture zeros from the .gcno files", set_flag(capture.initial)},
      {"-t, --test-name", "NAME", "name the capture", set_text(capture.test_name)},
      {"-f, --follow", "", "enter linked folders", set_flag(capture.follow_links)},
      {"--no-recursion", "", "stay out of subfolders", set_flag(capture.recursive, false)},
      {"--no-external", "", "capture only sources below -d and -b", set_flag(capture.external, false)},
      {"--external", "", "", set_flag(capture.external)},
      {"--no-markers", "", "ignore LCOV_EXCL_* in the sources", set_flag(capture.markers, false)},
      {"--checksum", "", "write a checksum of each line", set_checksums(into, true)},
      {"--no-checksum", "", "", set_checksums(into, false)},
      // covkit runs no gcov, and tells formats apart by itself.
      {"--gcov-tool, --compat", "VALUE", "", nothing_to_do},
      {"--compat-libtool, --no-compat-libtool", "", "", nothing_to_do},
      {"--derive-func-data", "", "", refuse},
  };
}

option_table later_operations(request& into) {
  return {
      {"--intersect", "FILE", "the points that the TRACEFILEs and FILE both have",
       set_operation(into, operation::intersect)},
      {"--subtract", "FILE", "their points that FILE does not have", set_operation(into, operation::subtract)},
      {"--subtract-covered", "FILE", "the points that they hit and FILE did not",
       set_operation(into, operation::subtract_covered)},
      {"--prune-tests", "", "with -a, list the files that add to those before them",
       set_addition(into, addition::useful_inputs)},
      {"--map-functions", "", "with -a, list for each function the files that ran it",
       set_addition(into, addition::inputs_by_function)},
      {"--output-filename", "FILE", "", set_text(into.output)},
  };
}

option_table later_capture_options(request& into) {
  return {
      {"--all", "", "capture objects that never ran too, as zeros", set_flag(into.capture.all)},
      {"--build-directory", "DIR", "where the .gcno files are, if not beside the .gcda",
       replace_list(into.capture.notes_folders)},
      {"--demangle-cpp", "[TOOL]", "demangle function names; no tool is run", set_flag(into.demangle)},
      {"--large-file", "REGEX", "", nothing_to_do},
  };
}

}  // namespace

option_table shared_options_of_1_16(request& into) {
  return {
      {"--include", "PATTERN", "keep only matching sources; * also crosses /", replace_list(into.include)},
      {"--exclude", "PATTERN", "drop matching sources", replace_list(into.exclude)},
      {"--fail-under-lines", "PERCENT", "exit with 1 below this line rate", set_threshold(into.least_line_rate)},
      {"--ignore-errors", "A,B", "gcov, graph or corrupt: skip damaged files", set_ignored_errors(into)},
      {"--config-file", "FILE", "read this in place of ~/.lcovrc; may be repeated", nothing_to_do},
      {"--rc", "KEY=VALUE", "override a key of that file", nothing_to_do},
      {"-q, --quiet", "", "print no progress and no totals", set_flag(into.quiet)},
      {"--version", "", "print the version of lcov that this follows", nothing_to_do},
      {"-v", "", "", nothing_to_do},
      {"-h, -?, --help", "", "", nothing_to_do},
      {"--debug", "", "", nothing_to_do},
  };
}

option_table shared_later_options(request& into) {
  const auto set_threads = [&into](const std::string& n) { return set_number(into.threads)(n.empty() ? "0" : n); };
  filter_request& filters = into.filters;
  return {
      {"--substitute", "s#A#B#", "rewrite source paths, before the patterns", replace_list(into.substitutions)},
      {"--source-directory", "DIR", "look for relative sources here too", replace_list(into.source_folders)},
      {"--filter", "A,B", "drop noise: branch, brace, blank, exception, function and more",
       replace_list(filters.lists)},
      {"--omit-lines", "REGEX", "drop the source lines that match", replace_list(filters.omitted_lines)},
      {"--erase-functions", "REGEX", "drop the functions whose names match", replace_list(filters.erased_functions)},
      {"--branch-coverage", "", "keep branches", set_flag(into.branches)},
      {"--no-branch-coverage", "", "", set_flag(into.branches, false)},
      {"--function-coverage", "", "", set_flag(into.functions)},
      {"--no-function-coverage", "", "drop functions", set_flag(into.functions, false)},
      {"--mcdc-coverage", "", "keep MC/DC conditions", set_flag(into.conditions)},
      {"--forget-test-names", "", "add up all test names", set_flag(into.forget_test_names)},
      {"--comment", "TEXT", "", append_to(into.comments)},
      {"--fail-under-branches", "PERCENT", "exit with 1 below this", set_threshold(into.least_branch_rate)},
      {"--keep-going", "", "skip damaged files", set_flag(into.keep_going)},
      {"-j, --parallel", "[N]", "threads; by default one per processor", set_threads},
      limit_option(into.limits),
      {"--tempdir, --memory, --history-script", "VALUE", "", nothing_to_do},
      {"--profile, --msg-log", "[FILE]", "", nothing_to_do},
      {"--sort-input", "", "", set_flag(into.sorts_inputs)},
      {"--verbose, --preserve", "", "", nothing_to_do},
      {"--expect-message-count, --version-script, --resolve-script, --criteria-script, --context-script, "
       "--unreachable-script",
       "VALUE", "", refuse},
  };
}

tool lcov_tool(request& into) {
  return {"lcov",
          {"lcov OPERATION [PATTERN... | TRACEFILE...] [OPTION...]",
           "Takes the command lines of lcov 1.16 and 2.x. A link named lcov does the same. Where the two differ it\n"
           "follows 1.16, unless the environment has COVKIT_LCOV_VERSION=2. As in lcov, branches are off and objects\n"
           "that never ran are left out, unless asked for.",
           "covkit lcov --capture --directory build --rc lcov_branch_coverage=1 -o coverage.info",
           {}},
          {joined({operations_of_1_16(into), capture_options_of_1_16(into), shared_options_of_1_16(into)}),
           joined({later_operations(into), later_capture_options(into), shared_later_options(into)})}};
}

tool geninfo_tool(request& into) {
  const option_table own{
      {"-o, --output-filename", "FILE", "write one tracefile, and not one beside each object", set_text(into.output)},
      {"-e", "", "", set_flag(into.capture.external)}};
  return {"geninfo",
          {"geninfo DIR... [OPTION...]",
           "Takes geninfo's command line, which is that of 'lcov --capture'. A link named geninfo does the same.",
           "covkit geninfo build -o coverage.info",
           {}},
          {joined({own, capture_options_of_1_16(into), shared_options_of_1_16(into)}),
           joined({later_capture_options(into), shared_later_options(into)})}};
}

}  // namespace cli::lcov
