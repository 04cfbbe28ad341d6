// covkit profile: its two commands, and the options that they share.
#include "profile.hpp"

#include <covkit/core/detail/text.hpp>
#include <covkit/core/version.hpp>
#include <covkit/io/search.hpp>
#include <covkit/io/spread_threads.hpp>
#include <covkit/load/profile.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "help.hpp"
#include "llvm_spellings.hpp"

namespace cli {
namespace {

using covkit::detail::concat;
using covkit::detail::excerpt;

covkit::error bad_value(std::string_view wanted, const std::string& found) {
  return {covkit::error_code::argument, concat("expected ", wanted, ", found ", excerpt(found))};
}

/// "WEIGHT,FILE"
std::optional<covkit::profile_input> parse_weighted(std::string_view text) {
  const auto weight = covkit::detail::parse_number(covkit::detail::take_until(text, ','));
  if (!weight || text.empty()) return std::nullopt;
  return covkit::profile_input(std::string(text), *weight);
}

std::vector<option> shared_options(profile_job& job) {
  const auto add_weighted = [&job](const std::string& value) -> covkit::result<void> {
    const auto input = parse_weighted(value);
    if (!input || input->weight == 0) return bad_value("a positive weight, a comma and a file", value);
    job.inputs.push_back(*input);
    return {};
  };
  const auto add_listed = [&job](const std::string& list) -> covkit::result<void> {
    COVKIT_ASSIGN(const std::vector<std::string> lines, covkit::read_input_list(list));
    for (const std::string& line : lines) job.inputs.push_back(parse_weighted(line).value_or(line));
    return {};
  };
  const auto set_failure_mode = [&job](const std::string& mode) -> covkit::result<void> {
    if (mode != "any" && mode != "all" && mode != "warn") return bad_value("any, all or warn", mode);
    job.load.keep_going = mode != "any";
    return {};
  };
  const auto copy_inputs = [&job](const std::string&) -> covkit::result<void> {
    job.load.mode = covkit::read_mode::copy;
    return {};
  };
  return {
      {"-o, --output", "FILE", "where to write; - is standard output", set_text(job.output)},
      {"--weighted-input", "N,INPUT", "an input whose counts are multiplied by N", add_weighted},
      {"-f, --input-files", "FILE", "a list of inputs, one [N,]INPUT to a line", add_listed},
      {"--binary-file", "FILE", "an executable built with -profile-correlate=binary", append_to(job.load.binaries)},
      {"--keep-going", "", "skip and list bad inputs", set_flag(job.load.keep_going)},
      {"--failure-mode", "MODE", "any, or all or warn for --keep-going", set_failure_mode},
      {"-j, --num-threads", "N", "threads; by default one per processor", set_number(job.load.threads)},
      {"--no-mmap", "", "read the inputs instead of mapping them", copy_inputs},
      limit_option(job.load.limits),
      {"--instr", "", "accepted for llvm-profdata's sake", [](const std::string&) { return covkit::result<void>(); }}};
}

}  // namespace

covkit::result<bool> parse_profile_job(syntax& command, arguments given, profile_job& job) {
  for (option& each : shared_options(job)) command.options.push_back(std::move(each));
  COVKIT_ASSIGN(const auto operands, parse(command, without_llvm_spellings(command, given)));
  if (!operands) return false;
  // Lists are read here, since what they name tells .gcda files from LLVM profiles.
  std::vector<covkit::profile_input> plain;
  for (const std::string& name : *operands) {
    COVKIT_ASSIGN(const auto names, covkit::expand_list(name));
    plain.insert(plain.end(), names.begin(), names.end());
  }
  // The order of llvm-profdata, which decides between records that disagree.
  job.inputs.insert(job.inputs.begin(), plain.begin(), plain.end());
  if (job.inputs.empty()) return misuse(command, "no input given");
  job.load.executor = covkit::spread_threads();
  job.load.on_warning = say_warning;
  job.load.on_progress = progress_bar();
  return true;
}

covkit::result<int> run_profile(arguments given) {
  const std::string name = given.empty() ? "" : given.front();
  if (name == "merge") return run_profile_merge(given.subspan(1));
  if (name == "show") return run_profile_show(given.subspan(1));
  if (name == "--version" || name == "-version") {
    COVKIT_TRY(print(concat("covkit ", covkit::version, '\n')));
    return done;
  }
  if (name != "--help" && name != "-help" && name != "-h") {
    covkit::error unknown = bad_value("merge or show (see 'covkit profile --help')", name);
    unknown.message += suggestion(name, {"merge", "show"});
    return unknown;
  }
  COVKIT_TRY(
      print("Usage: covkit profile COMMAND INPUT... [OPTION...]\n\nWorks on counters as the program left them, without "
            "its sources.\n\n"
            "Commands:\n  merge  add up LLVM profiles, or folders of .gcda files\n  show   print the totals and "
            "functions of LLVM profiles\n\n"
            "Example:\n  covkit profile merge runs/ -o app.profdata\n\n'covkit profile COMMAND --help' lists a "
            "command's options.\n"));
  return done;
}

covkit::result<int> run_as_llvm_profdata(std::string_view suffix, arguments given) {
  if (asks_for_version(given)) return print_llvm_version(suffix);
  if (given.empty() || given.front() != "merge") return run_profile(given);
  // That tool writes its own release's indexed form, whatever the output is called. Later options override these.
  std::vector<std::string> words{"--binary"};
  if (covkit::detail::consume(suffix, "-") && covkit::detail::parse_number(suffix))
    words.push_back(concat("--for-llvm=", suffix));
  words.insert(words.end(), given.begin() + 1, given.end());
  return run_profile_merge(words);
}

}  // namespace cli
