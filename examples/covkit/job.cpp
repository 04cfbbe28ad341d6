#include "job.hpp"

#include <algorithm>

#include <covkit/core/detail/text.hpp>
#include <covkit/io/spread_threads.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "gates.hpp"
#include "noise.hpp"
#include "settings.hpp"

namespace cli {
namespace {

covkit::error unexpected(std::string_view expected, std::string_view found) {
  return {covkit::error_code::argument,
          covkit::detail::concat("expected ", expected, ", found ", covkit::detail::excerpt(found))};
}

setter append_pair(std::vector<covkit::path_mapping>& pairs, std::string_view form) {
  return [&pairs, form](const std::string& text) -> covkit::result<void> {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) return unexpected(form, text);
    pairs.push_back({text.substr(0, equals), text.substr(equals + 1)});
    return {};
  };
}

std::vector<option> selecting_options(covkit::load_options& load) {
  return {
      {"--include", "PATTERN", "keep only matching source files; * also crosses /", append_to(load.include)},
      {"--exclude", "PATTERN", "drop matching source files", append_to(load.exclude)},
      {"--map", "FROM=TO", "move source paths from one folder to another, before the patterns",
       append_pair(load.map, "FROM=TO")},
      {"--input-folder", "INPUT=DIR", "where the relative source paths of one input start; repeatable",
       append_pair(load.input_folders, "INPUT=DIR")},
      {"--per-test", "DIR", "each file or folder in here is the data of one test; repeatable",
       append_to(load.per_test)},
      {"--test-name", "NAME", "the test that all inputs are from", set_text(load.test_name)},
      {"--base-folder", "DIR", "where relative source names in compiler output start", set_text(load.base_folder)},
      {"--no-markers", "", "ignore LCOV_EXCL_* and GCOVR_EXCL_* in the sources", set_flag(load.markers, false)},
      {"--no-exception-branches", "", "drop the branches that only an exception takes",
       set_flag(load.exception_branches, false)},
  };
}

std::vector<option> hip_options(covkit::load_options& load) {
  return {
      {"--side", "host|device", "keep one side of the program",
       [&load](const std::string& side) -> covkit::result<void> {
         if (side != "host" && side != "device") return unexpected("host or device", side);
         load.side = side == "host" ? covkit::side::host : covkit::side::device;
         return {};
       }},
      {"--arch", "NAME", "keep this GPU architecture, or this slice of a universal file",
       append_to(load.architectures)},
      {"--drop-uncollected", "", "leave out device functions that were not collected", set_flag(load.drop_uncollected)},
      {"--count-drains-once", "", "count a record that was drained twice once", set_flag(load.count_drains_once)},
  };
}

std::vector<option> running_options(job& into) {
  return {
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

/// A snapshot has usually been through the same settings before, so these find nothing more in it.
void excuse_standing_rules(covkit::load_options& load) {
  load.may_match_nothing = load.exclude;
  for (const covkit::path_mapping& rule : load.map) load.may_match_nothing.push_back(rule.from);
}

bool names_snapshot(const std::vector<std::string>& inputs) {
  return std::any_of(inputs.begin(), inputs.end(), [](const std::string& name) { return name.ends_with(".covkit"); });
}

/// The system takes the memory back at once, where freeing it piece by piece is a twentieth of a job.
const covkit::findings* keep_until_exit(covkit::findings found) {
  static const covkit::findings* volatile kept = nullptr;  // So that a leak checker sees it.
  kept = new covkit::findings(std::move(found));
  return kept;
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

std::vector<option> with_shared_options(job& into, std::vector<option> own) {
  into.load.executor = covkit::spread_threads();
  into.load.on_progress = progress_bar();
  const auto add = [&own](std::string_view heading, std::vector<option> group) {
    for (option& each : in_group(heading, std::move(group))) own.push_back(std::move(each));
  };
  add("Output", output_options(into.output));
  add(gates_heading, rate_options(into.gates));
  add(gates_heading, {{"--no-gates", "", "check no gate, not even those of covkit.cfg", set_flag(into.no_gates)}});
  add("Choosing code", selecting_options(into.load));
  add("Choosing code", noise_options(into.load));
  add("Layout", layout_options(into.output.how));
  add("Running", settings_options([&into] { excuse_standing_rules(into.load); }));
  add("Running", running_options(into));
  add("HIP", hip_options(into.load));
  return own;
}

decltype(syntax::add_component) component_sections(job& into) {
  return [&into](const std::string& name) {
    covkit::component& part = into.change.components.emplace_back(covkit::component{name});
    std::vector<option> options{{"--include", "PATTERN", "", append_to(part.include)},
                                {"--exclude", "PATTERN", "", append_to(part.exclude)}};
    for (const auto& group : {rate_options(into.gates, name), comparing_options(into.gates, name)}) {
      options.insert(options.end(), group.begin(), group.end());
    }
    return options;
  };
}

covkit::result<int> run_job(job settings, const std::vector<std::string>& inputs, default_output usual) {
  if (!names_snapshot(inputs) && !names_snapshot(settings.change.bases)) settings.load.may_match_nothing.clear();
  if (settings.no_gates) settings.gates.clear();
  for (const covkit::gate& rule : settings.gates) settings.change.whole |= rule.points != covkit::point_kind::lines;
  if (settings.output.how.rows == covkit::table_rows::components && settings.change.components.empty()) {
    return covkit::error{covkit::error_code::argument, "--by component needs [component NAME] sections in covkit.cfg"};
  }
  covkit::save_options& saving = settings.output.how;
  saving.default_format = usual == default_output::table ? "text" : "lcov";
  saving.threads = settings.load.threads;
  point_out_external_files(saving);
  COVKIT_ASSIGN(const auto plan, covkit::plan_outputs(settings.output.paths, saving));

  settings.load.root = settings.change.root = saving.root;
  settings.load.test_names = !settings.load.per_test.empty() || saving.show_tests;
  settings.load.exact_test_names = true;
  settings.load.regions = !settings.gates.empty();
  for (const covkit::planned_output& each : plan) {
    settings.change.with_context |= each.format.shows_context;
    settings.load.test_names |= each.format.shows_test_names;
    settings.load.regions |= each.format.shows_regions;
  }
  const auto shows_index = [](const covkit::planned_output& each) { return each.format.shows_test_index; };
  if (!settings.load.test_names && std::any_of(plan.begin(), plan.end(), shows_index)) {
    settings.load.test_names = settings.load.index_tests = true;
  }
  settings.load.shows_source = saving.show_source || settings.change.with_context;
  settings.change.for_reports = usual == default_output::table || !settings.gates.empty();
  COVKIT_ASSIGN(covkit::findings examined, examine_inputs(settings, inputs));
  const covkit::findings& found = *keep_until_exit(std::move(examined));

  const covkit::result<covkit::verdict> outcome = covkit::judge(found, settings.gates);
  if (outcome && !outcome->doubts.empty()) {
    std::for_each(outcome->doubts.begin(), outcome->doubts.end(), say_doubt);
    std::for_each(outcome->remarks.begin(), outcome->remarks.end(), say);
    return failed;
  }
  if (outcome) {
    saving.gates = settings.gates;
    saving.failures = outcome->failures;
  }
  COVKIT_TRY(covkit::save(found, settings.output.paths, saving));
  COVKIT_TRY(outcome);
  for (const std::string& remark : outcome->remarks) say(remark);
  for (const covkit::failed_gate& failure : outcome->failures) say(failure.message);
  return outcome->passed() ? done : below_threshold;
}

}  // namespace cli
