// covkit genhtml: writes covkit's pages, and prints genhtml's rates.
#include <algorithm>
#include <filesystem>

#include <covkit/algorithm/gate.hpp>
#include <covkit/algorithm/sets.hpp>
#include <covkit/algorithm/test_index.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/format/unified_diff/reader.hpp>
#include <covkit/io/text_file.hpp>
#include <covkit/load/change.hpp>
#include <covkit/load/root.hpp>

#include "../commands.hpp"
#include "../console.hpp"
#include "../lcov/path_patterns.hpp"
#include "../lcov/reading.hpp"
#include "../lcov/thresholds.hpp"
#include "../pages.hpp"
#include "options.hpp"

namespace cli::genhtml {
namespace {

using covkit::detail::concat;

/// The paths of a diff start at the repository's top, so a prefix counts only without one.
std::string root_for(const request& call) {
  return covkit::find_root(call.prefixes.empty() || !call.diff.empty() ? "" : call.prefixes.back());
}

/// genhtml looks for a relative source from the current folder, which need not be the root.
void start_from_current_folder(covkit::load_options& load) {
  load.rename = [earlier = std::move(load.rename)](std::string_view recorded) {
    const std::string path = earlier ? earlier(recorded) : std::string(recorded);
    const std::filesystem::path file(std::u8string(path.begin(), path.end()));
    std::error_code ignored;
    return file.is_relative() && std::filesystem::exists(file, ignored) ? covkit::find_root(path) : path;
  };
}

covkit::result<covkit::findings> examine_tracefiles(const request& call) {
  const lcov::request& shared = call.shared;
  COVKIT_ASSIGN(covkit::load_options load, lcov::loading_for(shared));
  load.allow_empty = false;
  load.shows_source = true;
  start_from_current_folder(load);
  // Only 2.x's genhtml has patterns.
  lcov::pattern_watch watch(load, true, shared.ignores_unused);
  covkit::change_options change{.root = root_for(call), .with_context = true};
  COVKIT_ASSIGN(const std::vector<std::string> files, lcov::find_tracefiles(shared, shared.operands));
  COVKIT_ASSIGN(const std::vector<std::string> baselines, lcov::find_tracefiles(shared, call.baselines));
  if (!call.diff.empty()) {
    COVKIT_ASSIGN(const covkit::input_file text, covkit::open_text(call.diff));
    COVKIT_ASSIGN(change.patch, covkit::unified_diff::read(text.bytes(), {call.diff}));
  }
  if (baselines.empty() || change.patch || shared.as_lcov2) {
    change.bases = baselines;
    return covkit::examine(files, change, load);
  }
  say(
      concat("warning: as in genhtml 1.16, the counts of the baseline are subtracted; to see what was gained and lost, "
             "add --diff-file or set ",
             lcov::lcov2_switch));
  COVKIT_ASSIGN(const covkit::findings now, covkit::examine(files, change, load));
  COVKIT_ASSIGN(const covkit::findings before, covkit::examine(baselines, change, load));
  COVKIT_ASSIGN(const covkit::coverage rest, covkit::subtract_counts(now.data, before.data));
  return covkit::findings{rest, covkit::comparison(covkit::index_tests(rest), change.root)};
}

covkit::result<int> write_report(const request& call) {
  const lcov::request& shared = call.shared;
  COVKIT_ASSIGN(const covkit::findings found, examine_tracefiles(call));
  clear_progress_bar();
  if (shared.least_line_rate || shared.least_branch_rate) {
    const covkit::gate any_rate{covkit::gate_kind::rate};
    const auto blinds = [&](const covkit::warning& note) { return covkit::blinds(note.kind, {&any_rate, 1}); };
    if (const auto doubt = std::find_if(found.warnings.begin(), found.warnings.end(), blinds);
        doubt != found.warnings.end()) {
      say_doubt(*doubt);
      return failed;
    }
  }
  const std::string folder = shared.output.empty() ? "." : shared.output;
  if (call.writes_pages) {
    COVKIT_TRY(
        save_pages(found, {folder, call.title, "LCOV version", shared.threads, root_for(call), shared.source_folders}));
  }
  const covkit::comparison whole = found.in_context ? *found.in_context : found.compared.value_or(covkit::comparison());
  covkit::totals sum;
  for (const covkit::compared_file& file : whole.files()) sum += covkit::summarize(file.now);
  sum = lcov::as_counted(sum, shared.filters.has("function"));
  if (!shared.quiet) {
    const lcov::summary_layout layout{shared.as_lcov2, shared.functions, shared.branches, shared.conditions,
                                      static_cast<int>(call.decimals)};
    COVKIT_TRY(
        print(concat(call.writes_pages ? concat("Wrote ", covkit::detail::printable(folder), "/index.html\n") : "",
                     "Overall coverage rate:\n", lcov::summary_text(sum, whole.files().size(), layout))));
  }
  return lcov::check_thresholds(shared, sum);
}

}  // namespace
}  // namespace cli::genhtml

covkit::result<int> cli::run_genhtml(arguments given) {
  genhtml::request call;
  COVKIT_TRY(genhtml::read_request(given, call));
  if (call.shared.what != lcov::operation::pages) return done;
  return genhtml::write_report(call);
}
