// lcov's options, matched as Perl's Getopt::Long matches them.
#include <algorithm>
#include <utility>

#include <covkit/core/detail/text.hpp>

#include "request.hpp"

namespace cli::lcov {
namespace {

using covkit::detail::concat;
using option_table = std::vector<option>;

covkit::error bad_call(const std::string& message) {
  return {covkit::error_code::argument, message + "; see 'covkit lcov --help'"};
}

covkit::result<void> nothing_to_do(const std::string& /*value*/) { return {}; }

setter set_operation(request& into, operation what) {
  return [&into, what](const std::string& file) -> covkit::result<void> {
    if (into.what != operation::none && into.what != what) return bad_call("a call takes only one operation");
    into.what = what;
    into.files.push_back(file);
    return {};
  };
}

setter set_checksums(request& into, bool value) {
  return [&into, value](const std::string&) -> covkit::result<void> {
    into.checksums = into.capture.checksums = value;
    return {};
  };
}

/// Those with no help are left out of --help.
option_table options_of_1_16(request& into) {
  capture_request& capture = into.capture;
  return {
      {"-c, --capture", "", "read the .gcda files below the -d folders", set_operation(into, operation::capture)},
      {"-z, --zerocounters", "", "delete them", set_operation(into, operation::zero_counters)},
      {"-a, --add-tracefile", "FILE", "add up tracefiles", set_operation(into, operation::add)},
      {"-e, --extract", "FILE", "keep the sources that match a PATTERN", set_operation(into, operation::extract)},
      {"-r, --remove", "FILE", "drop the sources that match a PATTERN", set_operation(into, operation::remove)},
      {"-l, --list", "FILE", "print a row for each source", set_operation(into, operation::list)},
      {"--summary", "FILE", "print the totals", set_operation(into, operation::summary)},
      {"-o, --output-file", "FILE", "write here, and not to standard output", set_text(into.output)},
      {"-d, --directory", "DIR", "a build folder; may be repeated", append_to(capture.folders)},
      {"--di", "DIR", "", append_to(capture.folders)},
      {"-b, --base-directory", "DIR", "where relative source names start", set_text(capture.base_folder)},
      {"-i, --initial", "", "capture zeros from the .gcno files", set_flag(capture.initial)},
      {"-t, --test-name", "NAME", "name the capture", set_text(capture.test_name)},
      {"-f, --follow", "", "enter linked folders", set_flag(capture.follow_links)},
      {"--no-recursion", "", "stay out of subfolders", set_flag(capture.recursive, false)},
      {"--no-external", "", "capture only sources below -d and -b", set_flag(capture.external, false)},
      {"--external", "", "", set_flag(capture.external)},
      {"--no-markers", "", "ignore LCOV_EXCL_* in the sources", set_flag(capture.markers, false)},
      {"--include", "PATTERN", "keep only matching sources; * also crosses /", append_to(into.include)},
      {"--exclude", "PATTERN", "drop matching sources", append_to(into.exclude)},
      {"--checksum", "", "write a checksum of each line", set_checksums(into, true)},
      {"--no-checksum", "", "", set_checksums(into, false)},
      {"--list-full-path", "", "do not shorten the paths of --list", set_flag(into.list.full_paths)},
      {"--no-list-full-path", "", "", set_flag(into.list.full_paths, false)},
      {"--fail-under-lines", "PERCENT", "with --summary, exit with 1 below this", set_threshold(into.least_line_rate)},
      {"--ignore-errors", "A,B", "gcov, graph or corrupt: skip damaged files", set_ignored_errors(into)},
      {"--config-file", "FILE", "read this in place of ~/.lcovrc", nothing_to_do},
      {"--rc", "KEY=VALUE", "override a key of that file", nothing_to_do},
      {"-q, --quiet", "", "print no progress and no totals", set_flag(into.quiet)},
      {"-v, --version", "", "print the version of lcov that this follows", nothing_to_do},
      {"-h, -?, --help", "", "", nothing_to_do},
      // covkit runs no gcov, and tells formats apart by itself. The last three only serve --diff.
      {"--gcov-tool, --compat, --path, --strip", "VALUE", "", nothing_to_do},
      {"--compat-libtool, --no-compat-libtool, --debug, --convert-filenames", "", "", nothing_to_do},
      {"--diff, -k, --kernel-directory, --to-package, --from-package", "VALUE", "", refuse},
      {"--derive-func-data", "", "", refuse},
  };
}

option_table later_options(request& into) {
  const auto set_threads = [&into](const std::string& n) { return set_number(into.threads)(n.empty() ? "0" : n); };
  return {
      {"--intersect", "FILE", "the points that the TRACEFILEs and FILE both have",
       set_operation(into, operation::intersect)},
      {"--subtract", "FILE", "their points that FILE does not have", set_operation(into, operation::subtract)},
      {"--subtract-covered", "FILE", "the points that they hit and FILE did not",
       set_operation(into, operation::subtract_covered)},
      {"--all", "", "capture objects that never ran too, as zeros", set_flag(into.capture.all)},
      {"--output-filename", "FILE", "", set_text(into.output)},
      {"--substitute", "s#A#B#", "rewrite source paths, before the patterns", append_to(into.substitutions)},
      {"--branch-coverage", "", "keep branches", set_flag(into.branches)},
      {"--no-branch-coverage", "", "", set_flag(into.branches, false)},
      {"--function-coverage", "", "", set_flag(into.functions)},
      {"--no-function-coverage", "", "drop functions", set_flag(into.functions, false)},
      {"--mcdc-coverage", "", "keep MC/DC conditions", set_flag(into.conditions)},
      {"--forget-test-names", "", "add up all test names", set_flag(into.forget_test_names)},
      {"--demangle-cpp", "[TOOL]", "demangle function names; no tool is run", set_flag(into.demangle)},
      {"--comment", "TEXT", "", append_to(into.comments)},
      {"--fail-under-branches", "PERCENT", "exit with 1 below this", set_threshold(into.least_branch_rate)},
      {"--keep-going", "", "skip damaged files", set_flag(into.keep_going)},
      {"-j, --parallel", "[N]", "threads; by default one per processor", set_threads},
      limit_option(into.limits),
      {"--tempdir, --memory, --large-file, --history-script", "VALUE", "", nothing_to_do},
      {"--profile, --msg-log", "[FILE]", "", nothing_to_do},
      {"--verbose, --preserve, --sort-input", "", "", nothing_to_do},
      {"--filter, --erase-functions, --omit-lines, --build-directory, --source-directory, --expect-message-count, "
       "--version-script, --resolve-script, --criteria-script, --context-script, --unreachable-script",
       "VALUE", "", refuse},
      {"--map-functions, --prune-tests", "", "", refuse},
  };
}

struct given_option {
  const option* known = nullptr;
  std::string_view name;
  std::string value = {};
};

/// By a whole name or else a unique prefix, in either case. A prefix that 1.16 takes keeps its meaning, so the
/// tables are tried in turn.
covkit::result<given_option> match_option(std::span<const option_table> tables, const std::string& word) {
  std::string name = word.substr(word.starts_with("--") ? 2 : 1);
  for (char& c : name) c = covkit::detail::is_letter(c) ? static_cast<char>(c | 0x20) : c;
  std::vector<given_option> candidates;
  for (const option_table& table : tables) {
    const bool first_to_fit = candidates.empty();
    for (const option& known : table) {
      for (const std::string_view spelling : spellings(known)) {
        if (spelling == name) return given_option{&known, spelling};
        if (first_to_fit && spelling.starts_with(name)) candidates.push_back({&known, spelling});
      }
    }
  }
  if (candidates.empty()) return bad_call("unknown option " + word);
  std::string names;
  bool unique = true;
  for (const given_option& each : candidates) {
    names += concat(names.empty() ? "--" : ", --", each.name);
    unique &= each.name.starts_with(candidates[0].name) && each.known->value == candidates[0].known->value;
  }
  if (!unique) return bad_call(concat(word, " could be any of ", names));
  return candidates[0];
}

bool looks_like_option(const std::string& word) { return word.size() > 1 && word.front() == '-'; }

/// Reads the option at given[at], and moves `at` past its value.
covkit::result<given_option> take_option(std::span<const option_table> tables, arguments given, std::size_t& at) {
  std::string word = given[at];
  if (word.starts_with("-j") && covkit::detail::parse_number(word.substr(2))) word.insert(2, "=");
  const std::size_t equals = word.find('=');
  COVKIT_ASSIGN(given_option found, match_option(tables, word.substr(0, equals)));
  const std::string_view label = found.known->value;
  const bool more = at + 1 < given.size();
  if (equals != std::string::npos) {
    if (label.empty()) return bad_call(word.substr(0, equals) + " takes no value");
    found.value = word.substr(equals + 1);
  } else if (label == "[N]") {
    if (more && covkit::detail::parse_number(given[at + 1])) found.value = given[++at];
  } else if (label.starts_with('[')) {
    if (more && !looks_like_option(given[at + 1])) found.value = given[++at];
  } else if (!label.empty()) {
    if (!more) return bad_call(concat(word, " needs a value, ", label));
    found.value = given[++at];
  }
  return found;
}

covkit::result<std::vector<given_option>> take_options(std::span<const option_table> tables, arguments given,
                                                       std::vector<std::string>& operands) {
  std::vector<given_option> options;
  bool options_ended = false;
  for (std::size_t at = 0; at < given.size(); ++at) {
    if (options_ended || !looks_like_option(given[at])) {
      operands.push_back(given[at]);
    } else if (given[at] == "--") {
      options_ended = true;
    } else {
      COVKIT_ASSIGN(given_option found, take_option(tables, given, at));
      options.push_back(std::move(found));
    }
  }
  return options;
}

std::vector<std::string> values_of(const std::vector<given_option>& options, std::string_view names) {
  std::vector<std::string> values;
  for (const given_option& each : options) {
    if (each.known->names == names) values.push_back(each.value);
  }
  return values;
}

covkit::result<void> print_lcov_help(std::span<const option_table> tables) {
  syntax command{"lcov OPERATION [PATTERN... | TRACEFILE...] [OPTION...]",
                 "Takes the command line of lcov 1.16, and the commonest options of 2.x. A link named lcov does the\n"
                 "same. As in lcov, branches are off and objects that never ran are left out, unless asked for.",
                 "covkit lcov --capture --directory build --rc lcov_branch_coverage=1 -o coverage.info",
                 {}};
  for (const option_table& table : tables) {
    for (const option& known : table) {
      if (!known.help.empty()) command.options.push_back(known);
    }
  }
  COVKIT_TRY(parse(command, std::vector<std::string>{"--help"}));
  return {};
}

}  // namespace

std::vector<std::string_view> spellings(const option& known) {
  std::vector<std::string_view> names;
  for (std::string_view rest = known.names; !rest.empty();) {
    const std::string_view name = covkit::detail::take_until(rest, ',');
    names.push_back(name.substr(name.find_first_not_of(" -")));
  }
  return names;
}

setter set_threshold(std::optional<covkit::threshold>& least) {
  return [&least](const std::string& percent) -> covkit::result<void> {
    COVKIT_ASSIGN(least, covkit::threshold::parse(percent));
    return {};
  };
}

setter set_ignored_errors(request& call) {
  return [&call](const std::string& classes) -> covkit::result<void> {
    for (std::string_view rest = classes; !rest.empty();) {
      const std::string_view name = covkit::detail::trim(covkit::detail::take_until(rest, ','));
      call.capture.keep_going |= name == "gcov" || name == "graph";
      call.keep_going |= name == "corrupt";
    }
    return {};
  };
}

covkit::result<void> refuse(const std::string& /*value*/) {
  return covkit::error{covkit::error_code::unsupported, "not supported, and ignoring it would change the result"};
}

covkit::result<request> read_request(arguments given) {
  request call;
  const option_table tables[] = {options_of_1_16(call), later_options(call)};
  COVKIT_ASSIGN(const std::vector<given_option> options, take_options(tables, given, call.operands));
  if (!values_of(options, "-h, -?, --help").empty()) {
    COVKIT_TRY(print_lcov_help(tables));
    call.what = operation::help;
    return call;
  }
  if (!values_of(options, "-v, --version").empty()) {
    call.what = operation::version;
    return call;
  }
  const std::vector<std::string> files = values_of(options, "--config-file");
  COVKIT_TRY(configure(call, files.empty() ? "" : files.back(), values_of(options, "--rc")));
  for (const given_option& each : options) {
    const covkit::result<void> applied = each.known->apply(each.value);
    if (applied) continue;
    return covkit::error{applied.error().code,
                         concat(each.name.size() == 1 ? "-" : "--", each.name, ": ", applied.error().message)};
  }
  if (call.what == operation::none) return bad_call("no operation given, such as --capture or --add-tracefile");
  return call;
}

}  // namespace cli::lcov
