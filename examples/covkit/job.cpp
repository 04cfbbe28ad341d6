#include "job.hpp"

#include <algorithm>

#include <covkit/core/detail/text.hpp>
#include <covkit/io/spread_threads.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "noise.hpp"

namespace cli {
namespace {

covkit::error unexpected(std::string_view expected, std::string_view found) {
  return {covkit::error_code::argument,
          covkit::detail::concat("expected ", expected, ", found ", covkit::detail::excerpt(found))};
}

/// An option that is given twice keeps its last value.
void put_gate(job& into, const covkit::gate& rule) {
  std::erase_if(into.gates,
                [&](const covkit::gate& old) { return old.kind == rule.kind && old.points == rule.points; });
  into.gates.push_back(rule);
}

setter set_threshold(job& into, covkit::gate_kind kind, covkit::point_kind points) {
  return [&into, kind, points](const std::string& percent) -> covkit::result<void> {
    COVKIT_ASSIGN(const covkit::threshold limit, covkit::threshold::parse(percent));
    put_gate(into, {kind, limit, points});
    return {};
  };
}

std::vector<option> selecting_options(covkit::load_options& load) {
  return {
      {"--include", "PATTERN", "keep only matching source files; * also crosses /", append_to(load.include)},
      {"--exclude", "PATTERN", "drop matching source files", append_to(load.exclude)},
      {"--map", "FROM=TO", "move source paths from one folder to another, before the patterns",
       [&load](const std::string& rule) -> covkit::result<void> {
         const std::size_t equals = rule.find('=');
         if (equals == std::string::npos) return unexpected("FROM=TO", rule);
         load.map.push_back({rule.substr(0, equals), rule.substr(equals + 1)});
         return {};
       }},
      {"--base-folder", "DIR", "where relative source names in gcov notes start", set_text(load.base_folder)},
      {"--no-markers", "", "ignore LCOV_EXCL_* and GCOVR_EXCL_* in the sources", set_flag(load.markers, false)},
      {"--no-exception-branches", "", "drop the branches that only an exception takes",
       set_flag(load.exception_branches, false)},
      {"--side", "host|device", "HIP: keep one side of the program",
       [&load](const std::string& side) -> covkit::result<void> {
         if (side != "host" && side != "device") return unexpected("host or device", side);
         load.side = side == "host" ? covkit::side::host : covkit::side::device;
         return {};
       }},
      {"--arch", "NAME", "HIP: keep this GPU architecture", append_to(load.architectures)},
      {"--drop-uncollected", "", "HIP: leave out device functions that were not collected",
       set_flag(load.drop_uncollected)},
      {"--count-drains-once", "", "HIP: count a record that was drained twice once", set_flag(load.count_drains_once)},
  };
}

std::vector<option> running_options(job& into) {
  return {
      {"--fail-under", "PERCENT", "exit with 1 if the line rate is below this",
       set_threshold(into, covkit::gate_kind::rate, covkit::point_kind::lines)},
      {"--keep-going", "", "skip and list bad inputs", set_flag(into.load.keep_going)},
      {"--no-mmap", "", "read inputs instead of mapping them, for files that may change",
       [&into](const std::string&) -> covkit::result<void> {
         into.load.mode = covkit::read_mode::copy;
         return {};
       }},
      limit_option(into.load.limits),
      {"-j, --jobs", "N", "threads; by default one per processor", set_number(into.load.threads)},
  };
}

/// Prints the warnings, but for those that keep a gate from judging: the caller prints them as errors.
covkit::result<covkit::findings> examine_inputs(job& settings, const std::vector<std::string>& inputs) {
  std::vector<covkit::warning> doubts;
  settings.load.on_warning = [&](const covkit::warning& note) {
    if (!covkit::blinds(note.kind, settings.gates)) return say_warning(note);
    doubts.push_back(note);
  };
  covkit::result<covkit::findings> found = covkit::examine(inputs, settings.change, settings.load);
  settings.load.on_warning = {};
  clear_progress_bar();
  if (!found) std::for_each(doubts.begin(), doubts.end(), say_warning);
  return found;
}

}  // namespace

setter set_gate(job& into, covkit::gate_kind kind) {
  return [&into, kind](const std::string&) -> covkit::result<void> {
    put_gate(into, {kind});
    return {};
  };
}

std::vector<option> with_shared_options(job& into, std::vector<option> own) {
  into.load.executor = covkit::spread_threads();
  into.load.on_progress = progress_bar();
  for (const auto& group : {output_options(into.output), layout_options(into.output.how), selecting_options(into.load),
                            noise_options(into.load), running_options(into)}) {
    own.insert(own.end(), group.begin(), group.end());
  }
  return own;
}

covkit::result<int> run_job(job settings, const std::vector<std::string>& inputs, default_output usual) {
  covkit::save_options& saving = settings.output.how;
  saving.default_format = usual == default_output::table ? "text" : "lcov";
  saving.threads = settings.load.threads;
  point_out_external_files(saving);
  COVKIT_ASSIGN(const auto plan, covkit::plan_outputs(settings.output.paths, saving));

  settings.load.root = settings.change.root = saving.root;
  settings.load.test_names = false;
  for (const covkit::planned_output& each : plan) {
    settings.change.with_context |= each.format.shows_context;
    settings.load.test_names |= each.format.shows_test_names;
  }
  settings.load.shows_source = saving.show_source || settings.change.with_context;
  settings.change.for_reports = usual == default_output::table || !settings.gates.empty();
  COVKIT_ASSIGN(const covkit::findings found, examine_inputs(settings, inputs));

  const covkit::result<covkit::verdict> outcome = covkit::judge(found, settings.gates);
  if (outcome && !outcome->doubts.empty()) {
    std::for_each(outcome->doubts.begin(), outcome->doubts.end(), say_doubt);
    std::for_each(outcome->remarks.begin(), outcome->remarks.end(), say);
    return failed;
  }
  if (outcome) saving.failures = outcome->failures;
  COVKIT_TRY(covkit::save(found, settings.output.paths, saving));
  COVKIT_TRY(outcome);
  for (const std::string& remark : outcome->remarks) say(remark);
  for (const covkit::failed_gate& failure : outcome->failures) say(failure.message);
  return outcome->passed() ? done : below_threshold;
}

}  // namespace cli
