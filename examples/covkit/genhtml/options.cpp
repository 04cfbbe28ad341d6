#include "options.hpp"

#include <covkit/core/detail/text.hpp>

#include "../console.hpp"

namespace cli::genhtml {
namespace {

using covkit::detail::contains;
using lcov::nothing_to_do;
using lcov::option_table;
using lcov::refuse;

/// In 1.16 this is a flag, which a tracefile may follow. In 2.x a tool or its option may.
setter set_demangling(lcov::request& into) {
  return [&into](const std::string& word) -> covkit::result<void> {
    into.demangle = true;
    const bool is_for_tool =
        word.starts_with('-') || word.ends_with("filt") || word.ends_with("filt.exe") || contains(word, "filt-");
    if (!word.empty() && !is_for_tool) into.operands.push_back(word);
    return {};
  };
}

covkit::result<void> note_no_owners(const std::string& script) {
  if (!script.empty()) say("warning: the annotate script is not run; covkit's pages show no owners or dates");
  return {};
}

option_table page_options_of_1_16(request& into) {
  option_table table{
      {"-o, --output-directory", "DIR", "write the pages here, and not into the current folder",
       set_text(into.shared.output)},
      {"-t, --title", "TEXT", "the heading of the pages", set_text(into.title)},
      {"-p, --prefix", "DIR", "name the files by their paths from here; the last one counts", append_to(into.prefixes)},
      {"-b, --baseline-file", "FILE", "the coverage to compare with; may be repeated", append_to(into.baselines)},
      {"--precision", "N", "the decimals of the rates that are printed, 1 to 4", set_number(into.decimals)},
      {"--demangle-cpp", "[TOOL]", "count functions by their demangled names; no tool is run",
       set_demangling(into.shared)},
      {"--html-extension", "TEXT", "", lcov::refuse_unless("html")},
      {"--no-sourceview", "", "", refuse},
      // The rest only style genhtml's own pages.
      {"--header-title, --footer, -d, --description-file, -c, --css-file, --num-spaces, --html-prolog, --html-epilog",
       "VALUE", "", nothing_to_do},
      {"-k, --keep-descriptions, --no-prefix, -s, --show-details, -f, --frames, --highlight, --legend, --html-gzip, "
       "--sort, "
       "--no-sort, --missed, --dark-mode",
       "", "", nothing_to_do},
  };
  for (option& each : lcov::shared_options_of_1_16(into.shared)) table.push_back(std::move(each));
  return table;
}

option_table later_page_options(request& into) {
  option_table table{
      {"--diff-file", "FILE", "the change since the baseline, as a unified diff", set_text(into.diff)},
      {"--no-html", "", "only print the rates", set_flag(into.writes_pages, false)},
      {"--merge-aliases, --suppress-aliases", "", "--filter function",
       [&into](const std::string&) { return append_to(into.shared.filters.lists)("function"); }},
      {"--checksum", "", "", set_flag(into.shared.checksums)},
      {"--no-checksum", "", "", set_flag(into.shared.checksums, false)},
      {"--annotate-script", "SCRIPT", "", note_no_owners},
      {"--select-script, --serialize", "VALUE", "", refuse},
      {"--new-file-as-baseline, --elide-path-mismatch, --save", "", "", refuse},
      // Links to sources are followed without --build-directory.
      {"--build-directory, --baseline-title, --baseline-date, --current-date, --date-bins, --date-labels, "
       "--simplify-script",
       "VALUE", "", nothing_to_do},
      {"--show-owners", "[all]", "", nothing_to_do},
      {"--show-noncode, --show-zero-columns, --show-navigation, --show-proportion, --simplified-colors, "
       "--hierarchical, "
       "--flat, --sort-tables, --synthesize-missing, --validate",
       "", "", nothing_to_do},
  };
  for (option& each : lcov::shared_later_options(into.shared)) table.push_back(std::move(each));
  return table;
}

/// genhtml's own key for a kind of point wins over lcov's, wherever the two stand. So it is applied again after either.
void add_overriding_key(option_table& keys, std::string_view own, std::string_view shared, bool& flag,
                        std::string& chosen) {
  const auto apply = [&flag, &chosen](const std::string&) {
    return chosen.empty() ? covkit::result<void>() : lcov::set_switch(flag)(chosen);
  };
  keys.push_back({own, "", "", set_text(chosen)});
  keys.push_back({own, "", "", apply});
  keys.push_back({shared, "", "", apply});
}

}  // namespace

covkit::result<void> read_request(arguments given, request& call) {
  lcov::tool program{
      "genhtml",
      {"genhtml TRACEFILE... [OPTION...]",
       "Takes genhtml's command line, writes covkit's HTML report and prints genhtml's rates. A link named genhtml\n"
       "does the same. Options that only style genhtml's pages are accepted. As in genhtml, branches are off unless\n"
       "asked for.",
       "covkit genhtml coverage.info --branch-coverage -o html",
       {}},
      {page_options_of_1_16(call), later_page_options(call)},
      {{"genhtml_precision", "", "", set_number(call.decimals)},
       {"genhtml_demangle_cpp", "", "", lcov::set_switch(call.shared.demangle)},
       {"genhtml_annotate_script", "", "", note_no_owners},
       {"merge_function_aliases, suppress_function_aliases", "", "",
        [&call](const std::string& on) {
          return on == "0" ? covkit::result<void>() : append_to(call.shared.filters.lists)("function");
        }},
       {"genhtml_html_extension", "", "", lcov::refuse_unless("html")},
       {"genhtml_no_source, select_script", "", "", lcov::refuse_unless("0")}}};
  std::string branches;
  std::string functions;
  add_overriding_key(program.keys, "genhtml_branch_coverage", "lcov_branch_coverage, branch_coverage",
                     call.shared.branches, branches);
  add_overriding_key(program.keys, "genhtml_function_coverage", "lcov_function_coverage, function_coverage",
                     call.shared.functions, functions);
  call.shared.what = lcov::operation::pages;
  COVKIT_TRY(lcov::read_request(program, given, call.shared));
  if (call.shared.what != lcov::operation::pages) return {};
  if (call.decimals < 1 || call.decimals > 4) return lcov::bad_call("genhtml", "--precision: expected 1 to 4");
  if (call.shared.operands.empty()) return lcov::bad_call("genhtml", "no tracefile given");
  return {};
}

}  // namespace cli::genhtml
