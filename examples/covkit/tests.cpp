// covkit tests
#include <algorithm>
#include <optional>

#include <covkit/core/detail/text.hpp>
#include <covkit/impact/suite.hpp>
#include <covkit/impact/tests.hpp>
#include <covkit/load/per_test.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "gates.hpp"
#include "inputs.hpp"
#include "job.hpp"

namespace cli {
namespace {

struct test_question {
  std::string path;
  covkit::line_range lines;
  std::optional<std::string> function;
  std::optional<std::string> patch;
  bool minimal = false;
  bool redundant = false;
  bool narrow = false;
  covkit::selection_format format = covkit::selection_format::names;
};

covkit::error bad_question(std::string_view expected, std::string_view found) {
  return {covkit::error_code::argument,
          covkit::detail::concat("expected ", expected, ", found ", covkit::detail::excerpt(found))};
}

covkit::result<void> read_place(std::string_view place, test_question& into) {
  const std::size_t colon = place.rfind(':');
  const std::string_view range = colon == std::string_view::npos ? "" : place.substr(colon + 1);
  const std::size_t dash = range.find('-');
  const auto first = covkit::detail::parse_number<std::uint32_t>(range.substr(0, dash));
  const auto last =
      dash == std::string_view::npos ? first : covkit::detail::parse_number<std::uint32_t>(range.substr(dash + 1));
  if (colon == 0 || !first || !last || *first == 0 || *last < *first) return bad_question("FILE:N or FILE:N-M", place);
  into.path = place.substr(0, colon);
  into.lines = {*first, *last};
  return {};
}

covkit::result<void> read_list_format(std::string_view name, covkit::selection_format& into) {
  using enum covkit::selection_format;
  if (name != "names" && name != "json" && name != "ctest" && name != "gtest") {
    return bad_question("names, json, ctest or gtest", name);
  }
  into = name == "json" ? json : name == "ctest" ? ctest : name == "gtest" ? gtest : names;
  return {};
}

std::vector<option> test_options(test_question& asked, job& settings) {
  const auto set_optional = [](std::optional<std::string>& text) {
    return [&text](const std::string& value) {
      text = value;
      return covkit::result<void>();
    };
  };
  std::vector<option> own{
      {"--line", "FILE:N", "the tests that ran this line, or with FILE:N-M any of these",
       [&asked](const std::string& place) { return read_place(place, asked); }},
      {"--function", "NAME", "the tests that entered this function", set_optional(asked.function)},
      {"--patch", "FILE", "the tests that this change can affect; --exclude names the files that do not matter",
       set_optional(asked.patch)},
      {"--narrow", "", "with --patch: when in doubt, select the file's tests and not all; this is not safe",
       set_flag(asked.narrow)},
      {"--minimal", "", "a small set of tests with the coverage of all", set_flag(asked.minimal)},
      {"--redundant", "", "the tests with no point of their own", set_flag(asked.redundant)},
      {"--format", "names|json|ctest|gtest", "the last two are for ctest -R and --gtest_filter",
       [&asked](const std::string& name) { return read_list_format(name, asked.format); }}};
  // Of the shared options, those about reports and gates have no use here.
  for (option& each : with_shared_options(settings)) {
    const bool of_reports = each.group == "Output" || each.group == "Layout" || each.group == gates_heading;
    if (!of_reports || each.names == "--root") own.push_back(std::move(each));
  }
  return own;
}

covkit::result<covkit::test_selection> answer(const test_question& asked, const std::vector<std::string>& inputs,
                                              const covkit::load_options& options) {
  if (!asked.path.empty()) return covkit::load_tests_of_lines(inputs, asked.path, asked.lines, options);
  if (asked.patch) {
    COVKIT_ASSIGN(const covkit::patch change, read_patch(*asked.patch));
    return covkit::load_affected_tests(inputs, change, options, asked.narrow);
  }
  COVKIT_ASSIGN(const covkit::coverage data, load_inputs(inputs, options));
  if (asked.function) return covkit::tests_of_function(data, *asked.function);
  return asked.minimal ? covkit::minimal_tests(data) : covkit::redundant_tests(data);
}

void explain(const covkit::test_selection& chosen) {
  using covkit::detail::concat;
  constexpr std::size_t most_notes = 10;
  for (std::size_t i = 0; i < std::min(chosen.notes.size(), most_notes); ++i) {
    const covkit::selection_note& note = chosen.notes[i];
    const std::string line = note.line == 0 ? "" : concat(':', note.line);
    say(covkit::detail::printable(concat(note.path, line, note.path.empty() ? "" : ": ", note.message)));
  }
  if (chosen.notes.size() > most_notes)
    say(concat("and ", chosen.notes.size() - most_notes, " more; --format json lists them"));
  say(concat(chosen.names.size(), " of ", covkit::detail::counted(chosen.total, "test"),
             chosen.everything ? ", since none can be ruled out" : ""));
}

}  // namespace

covkit::result<int> run_tests(arguments given) {
  job settings;
  test_question asked;
  const syntax command{
      "tests INPUT... [OPTION...]",
      "Names the tests that ran some code, or that a change can affect. With no question, lists all\n"
      "tests with their points. The inputs say which test ran what: a snapshot from 'covkit merge\n"
      "--per-test', a recorder's folder with its program, or tracefiles with test names. With --patch\n"
      "they are from before the change.",
      "git diff | covkit tests all.covkit --patch - --exclude '*.md' --format gtest",
      test_options(asked, settings),
      {},
      // Code that is left out of the reports, such as that of the tests, can still break a test.
      {"--exclude", "--include", "--no-external", "--filter", "--exclude-lines", "--exclude-branches",
       "--exclude-functions", "--format", "--patch"}};
  COVKIT_ASSIGN(const auto inputs, parse(command, given));
  if (!inputs) return done;
  if (inputs->empty() && settings.load.per_test.empty()) return misuse(command, "no input given");
  const bool questions[] = {!asked.path.empty(), asked.function.has_value(), asked.patch.has_value(), asked.minimal,
                            asked.redundant};
  const auto count = std::count(std::begin(questions), std::end(questions), true);
  if (count > 1) return misuse(command, "ask one of --line, --function, --patch, --minimal and --redundant at a time");
  if (asked.narrow && !asked.patch) return misuse(command, "--narrow needs --patch");
  covkit::load_options& options = settings.load;
  options.root = settings.output.how.root;
  options.index_tests = true;
  options.on_warning = say_warning;

  std::string text;
  if (count == 0) {
    const bool as_json = asked.format == covkit::selection_format::json;
    if (!as_json && asked.format != covkit::selection_format::names)
      return misuse(command, "this format needs a question");
    COVKIT_ASSIGN(const covkit::coverage data, load_inputs(*inputs, options));
    COVKIT_ASSIGN(const std::vector<covkit::test_share> shares, covkit::share_of_each_test(data));
    COVKIT_TRY(covkit::write_shares(shares, as_json, text));
    COVKIT_TRY(print(text));
    return done;
  }
  COVKIT_ASSIGN(const covkit::test_selection chosen, answer(asked, *inputs, options));
  COVKIT_TRY(covkit::write_selection(chosen, asked.format, text));
  COVKIT_TRY(print(text));
  explain(chosen);
  return done;
}

}  // namespace cli
