// llvm-cov's options.
#include <cstdlib>
#include <utility>

#include <covkit/core/detail/text.hpp>

#include "../console.hpp"
#include "../llvm_spellings.hpp"
#include "request.hpp"

namespace cli::llvm_cov {
namespace {

using covkit::detail::concat;
using option_list = std::vector<option>;

covkit::error expected(std::string_view wanted, std::string_view found) {
  return {covkit::error_code::argument, concat("expected ", wanted, ", found ", covkit::detail::excerpt(found))};
}

option boolean(std::string_view names, std::string_view help, bool& flag, bool when_true = true) {
  return {names, llvm_boolean, help, [&flag, when_true](const std::string& value) -> covkit::result<void> {
            const bool is_true = value == "true" || value == "1" || value == "True" || value == "TRUE";
            const bool is_false = value == "false" || value == "0" || value == "False" || value == "FALSE";
            if (!is_true && !is_false) return expected("true or false", value);
            flag = is_true == when_true;
            return {};
          }};
}

setter add_search(std::vector<lcov::matcher>& list) {
  return [&list](const std::string& pattern) -> covkit::result<void> {
    COVKIT_ASSIGN(list.emplace_back(), lcov::compile_search(pattern));
    return {};
  };
}

setter set_percent(std::optional<double>& bound) {
  return [&bound](const std::string& value) -> covkit::result<void> {
    char* end = nullptr;
    bound = std::strtod(value.c_str(), &end);
    if (value.empty() || *end != '\0') return expected("a number", value);
    return {};
  };
}

/// The options whose meaning depends on others.
struct loose_ends {
  bool empty_profile = false;
  std::vector<std::string> demangler;
  bool line_counts = false;
  bool regions = false;
  bool lines_or_regions = false;
  bool looks_for_binaries = false;
};

option_list input_options(request& into, loose_ends& loose) {
  const auto add_equivalence = [&into](const std::string& pair) -> covkit::result<void> {
    std::string_view to = pair;
    const std::string_view from = covkit::detail::take_until(to, ',');
    if (from.empty() || to.empty()) return expected("FROM,TO", pair);
    into.files.equivalences.push_back({std::string(from), std::string(to)});
    return {};
  };
  return {
      {"--instr-profile", "FILE", "the counts: an indexed, raw or text profile", set_text(into.profile)},
      boolean("--empty-profile", "take all counts for 0", loose.empty_profile),
      {"--object", "FILE", "a further binary", append_to(into.binaries)},
      {"--arch", "NAME", "a slice of a universal file, or a GPU of a HIP program", append_to(into.architectures)},
      {"--sources", llvm_file_list, "only these source files and folders", append_to(into.files.sources)},
      {"--ignore-filename-regex", "REGEX", "leave out the source files that match", add_search(into.files.ignored)},
      {"--path-equivalence", "FROM,TO", "the sources have moved from one folder to another", add_equivalence},
      {"--compilation-dir", "DIR", "where relative source names start", set_text(into.compilation_folder)},
      {"--format", "NAME", "text; for export also lcov, and for show html", set_text(into.format)},
      {"--Xdemangler", "TOOL", "demangle C++ and Rust names; no tool is run", append_to(loose.demangler)},
      {"-j, --num-threads", "N", "threads; by default one per processor", set_number(into.threads)},
      limit_option(into.limits),
  };
}

/// llvm-cov takes these for each action, though only some heed them.
option_list summary_options(request& into) {
  function_selection& functions = into.functions;
  const auto add_name = [&functions](const std::string& part) -> covkit::result<void> {
    functions.names.emplace_back([part](std::string_view name) { return covkit::detail::contains(name, part); });
    return {};
  };
  return {
      boolean("--summary-only", "export: only the totals of each file", into.exporting.summary_only),
      boolean("--show-region-summary", "tables: columns for regions; on by default", into.table.regions),
      boolean("--show-branch-summary", "tables: columns for branches; on by default", into.table.branches),
      boolean("--show-mcdc-summary", "tables: columns for MC/DC conditions", into.table.conditions),
      boolean("--show-instantiation-summary", "tables: columns for template instances", into.table.instances),
      {"--name", "TEXT", "show: only functions whose mangled names hold this", add_name},
      {"--name-regex", "REGEX", "show: only functions whose mangled names match", add_search(functions.names)},
      {"--line-coverage-gt", "PERCENT", "show: only functions above this line rate",
       set_percent(functions.lines.above)},
      {"--line-coverage-lt", "PERCENT", "show: only functions below it", set_percent(functions.lines.below)},
      {"--region-coverage-gt", "PERCENT", "the same for regions", set_percent(functions.regions.above)},
      {"--region-coverage-lt", "PERCENT", "the same for regions", set_percent(functions.regions.below)},
  };
}

covkit::result<void> style_only(const std::string& /*value*/) { return {}; }

covkit::result<void> unsupported(const std::string& /*value*/) {
  return covkit::error{covkit::error_code::unsupported, "not supported, and ignoring it would change the result"};
}

option_list other_options(loose_ends& loose) {
  return {
      {"--use-color, --color", llvm_boolean, "accepted; text has no colours", style_only},
      boolean("--debuginfod, --check-binary-ids", "refused if on; name each binary", loose.looks_for_binaries),
      {"--debug-file-directory, --name-allowlist", "PATH", "refused", unsupported},
  };
}

option_list show_options(request& into, loose_ends& loose) {
  using covkit::llvm_cov::branch_display;
  const auto set_branches = [&into](const std::string& how) -> covkit::result<void> {
    if (how != "count" && how != "percent") return expected("count or percent", how);
    into.showing.branches = how == "count" ? branch_display::counts : branch_display::percents;
    return {};
  };
  return {
      {"-o, --output-dir", "DIR", "write a page for each file, and an index", set_text(into.output_folder)},
      {"--project-title", "TEXT", "the heading of an HTML report", set_text(into.title)},
      boolean("--show-line-counts", "a count for each line; on unless -show-regions", loose.line_counts),
      boolean("--show-regions", "mark the regions whose count differs from their line's", loose.regions),
      boolean("--show-line-counts-or-regions", "both", loose.lines_or_regions),
      {"--show-branches", "count|percent", "the branches below each line", set_branches},
      boolean("--show-mcdc", "the MC/DC decisions below each line", into.showing.decisions),
      boolean("--show-expansions", "the text of macros", into.showing.expansions),
      boolean("--show-instantiations", "each instance of a template; on by default", into.showing.instances),
      boolean("--binary-counters", "1 for every count above 0", into.showing.binary_counts),
      {"--tab-size, --coverage-watermark", "VALUE", "accepted; it styles llvm-cov's pages", style_only},
      {"--show-directory-coverage, --show-created-time", llvm_boolean, "the same", style_only},
  };
}

syntax syntax_of(request& into, loose_ends& loose) {
  switch (into.what) {
    case action::export_data:
      return {"llvm-cov export BINARY -instr-profile FILE [SOURCE...] [OPTION...]",
              "Prints llvm-cov's JSON, or its tracefile.",
              "covkit llvm-cov export ./app -instr-profile app.profdata -format lcov > app.info",
              {boolean("--skip-functions", "leave out the functions", into.exporting.functions, false),
               boolean("--skip-expansions", "JSON: leave out the uses of macros", into.exporting.expansions, false),
               boolean("--skip-branches", "lcov: leave out the branches", into.exporting.branches, false),
               boolean("--unify-instantiations", "lcov: add up the branches of a template's instances; on by default",
                       into.exporting.unify_instances)}};
    case action::report:
      return {"llvm-cov report BINARY -instr-profile FILE [SOURCE...] [OPTION...]",
              "Prints llvm-cov's table.",
              "covkit llvm-cov report ./app -instr-profile app.profdata -ignore-filename-regex tests/",
              {boolean("--show-functions", "a table for each SOURCE, with its functions", into.table.by_function)}};
    case action::show: break;
  }
  return {"llvm-cov show BINARY -instr-profile FILE [SOURCE...] [OPTION...]",
          "Prints the sources with their counts as llvm-cov does, or writes covkit's HTML report.",
          "covkit llvm-cov show ./app -instr-profile app.profdata -format html -output-dir html",
          show_options(into, loose)};
}

/// The first value names the tool, and the others are its options.
covkit::result<void> check_demangler(const syntax& command, arguments words) {
  for (const std::string& word : words.subspan(words.empty() ? 0 : 1)) {
    if (word == "-n" || word == "-_" || word == "--no-strip-underscore" || word == "--strip-underscore") continue;
    return misuse(command, concat("-Xdemangler: no tool is run, so its option ", word, " is not supported"));
  }
  return {};
}

covkit::result<void> check_request(const syntax& command, const request& call, const loose_ends& loose) {
  if (loose.looks_for_binaries) {
    return misuse(command, "-debuginfod and -check-binary-ids are not supported; name each binary");
  }
  if (call.binaries.empty()) return misuse(command, "no binary given");
  if (call.profile.empty() != loose.empty_profile)
    return misuse(command, "expected either -instr-profile or -empty-profile");
  const std::string_view other = call.what == action::show          ? "html"
                                 : call.what == action::export_data ? "lcov"
                                                                    : "text";
  if (call.format != "text" && call.format != other) {
    return misuse(command,
                  "-format: " + expected(other == "text" ? "text" : concat("text or ", other), call.format).message);
  }
  if (call.format == "html" && call.output_folder.empty()) {
    return misuse(command, "-format=html needs -output-dir, as covkit's report is many files");
  }
  if (call.table.by_function && call.files.sources.empty())
    return misuse(command, "-show-functions needs source files");
  if (call.functions.is_set() && call.what != action::show) {
    say("warning: as in llvm-cov, -name and the other filters of functions apply only to show");
  } else if (call.functions.is_set() && (call.format == "html" || !call.output_folder.empty())) {
    return misuse(command,
                  "-name and the other filters of functions are not supported with -format=html or -output-dir");
  }
  return check_demangler(command, loose.demangler);
}

}  // namespace

covkit::result<std::optional<request>> read_request(action what, arguments given) {
  request call;
  call.what = what;
  call.files.falls_back_to_all = what != action::show;
  loose_ends loose;
  syntax command = syntax_of(call, loose);
  for (const option_list& group : {input_options(call, loose), summary_options(call), other_options(loose)}) {
    command.options.insert(command.options.end(), group.begin(), group.end());
  }
  COVKIT_ASSIGN(const auto operands, parse(command, without_llvm_spellings(command, given)));
  if (!operands) return std::nullopt;
  if (!operands->empty()) {
    call.binaries.insert(call.binaries.begin(), operands->front());
    call.files.sources.insert(call.files.sources.begin(), operands->begin() + 1, operands->end());
  }
  COVKIT_TRY(check_request(command, call, loose));
  call.table.demangle = call.showing.demangle = !loose.demangler.empty();
  call.showing.region_counts = loose.regions || loose.lines_or_regions;
  call.showing.line_counts = loose.line_counts || loose.lines_or_regions || !loose.regions;
  return std::optional(std::move(call));
}

}  // namespace cli::llvm_cov
