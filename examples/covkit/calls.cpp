// covkit calls: call-graph coverage from Callgrind profiles.
#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/calls/caveats.hpp>
#include <covkit/io/spread_threads.hpp>
#include <covkit/load/call_graph.hpp>
#include <covkit/save/calls.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "settings.hpp"

namespace cli {
namespace calls {
namespace {

struct request {
  std::string called;
  std::string callers;
  std::string from;
  std::string event;
  covkit::call_save_options save;
  std::vector<std::string> paths;
  covkit::call_load_options load;

  const std::string& root() const { return called.empty() ? callers : called; }

  covkit::call_format format_of(std::string_view path) const {
    const auto usual = root().empty() && path != "-" ? covkit::call_format::callgrind : covkit::call_format::text;
    return save.format.value_or(covkit::call_format_of(path).value_or(usual));
  }
};

syntax describe(request& into) {
  const auto set_format = [&into](const std::string& name) -> covkit::result<void> {
    COVKIT_ASSIGN(into.save.format, covkit::call_format_named(name));
    return {};
  };
  return {"calls PROFILE... --called F | --callers F [OPTION...]",
          "Call-graph coverage from Callgrind profiles, which add up. F is a function, FILE:NAME or a cycle.\n"
          "With no F, -o saves the merged profile.",
          "covkit calls callgrind.out.1234 --callers parse --from 'test_*'",
          {{"--called", "F", "where the cost of F goes", set_text(into.called)},
           {"--callers", "F", "on whose behalf F runs", set_text(into.callers)},
           {"--from", "GLOB", "with --callers: the matching functions that reach F, and how", set_text(into.from)},
           {"--event", "NAME", "the cost to follow; by default the profile's first", set_text(into.event)},
           {"--limit", "N", "the most rows, 0 for all; by default 50 in a table and 30 in a picture",
            [&into](const std::string& value) { return set_number(into.save.limit.emplace())(value); }},
           {"-o, --output", "FILE", "write here; may be repeated, and the extension picks the format",
            append_to(into.paths)},
           {"--format", "NAME", "text, tsv, json, dot or callgrind", set_format},
           {"--keep-going", "", "skip and list bad inputs", set_flag(into.load.keep_going)},
           limit_option(into.load.limits),
           {"-j, --jobs", "N", "threads; by default one per processor", set_number(into.load.threads)}}};
}

/// Empty if the request makes sense.
std::string mistake_in(const request& wanted, bool has_inputs) {
  if (!has_inputs) return "name a profile";
  if (!wanted.called.empty() && !wanted.callers.empty()) return "give --called or --callers, not both";
  if (!wanted.from.empty() && wanted.callers.empty()) return "--from goes with --callers";
  for (const std::string& path : wanted.paths) {
    const bool whole = wanted.format_of(path) == covkit::call_format::callgrind;
    if (!whole && wanted.root().empty()) return "name a function with --called or --callers";
    if (whole && !wanted.root().empty()) return "a merged profile is written whole; leave out the function";
  }
  return {};
}

template <class Result>
covkit::result<int> report(const request& wanted, const Result& result) {
  COVKIT_TRY(covkit::save_calls(result, wanted.paths, wanted.save));
  const auto is_tsv = [&](const std::string& path) { return wanted.format_of(path) == covkit::call_format::tsv; };
  if (std::any_of(wanted.paths.begin(), wanted.paths.end(), is_tsv)) {
    for (const std::string& caveat : caveats(result)) say("note: " + caveat);
  }
  return done;
}

covkit::result<int> analyse(const request& wanted, const covkit::call_graph& graph) {
  COVKIT_ASSIGN(const covkit::call_flow flow, covkit::call_flow::of(graph, wanted.event));
  if (!wanted.from.empty()) {
    COVKIT_ASSIGN(const covkit::call_reach reach, covkit::call_reach::of(flow, wanted.callers, wanted.from));
    return report(wanted, reach);
  }
  COVKIT_ASSIGN(const std::size_t root, flow.find(wanted.root()));
  const auto direction = wanted.called.empty() ? covkit::call_direction::callers : covkit::call_direction::called;
  return report(wanted, covkit::call_coverage(flow, root, direction));
}

}  // namespace
}  // namespace calls

covkit::result<int> run_calls(arguments given) {
  calls::request wanted;
  syntax command = calls::describe(wanted);
  for (option& each : settings_options()) command.options.push_back(std::move(each));
  command.not_settings = {"--output", "--format"};
  COVKIT_ASSIGN(const auto inputs, parse(command, given));
  if (!inputs) return done;
  if (wanted.paths.empty()) wanted.paths = {"-"};
  if (const std::string mistake = calls::mistake_in(wanted, !inputs->empty()); !mistake.empty())
    return misuse(command, mistake);

  wanted.load.drop_positions = !wanted.root().empty();
  wanted.load.executor = covkit::spread_threads();
  wanted.load.on_warning = say_warning;
  wanted.load.on_progress = progress_bar();
  COVKIT_ASSIGN(const covkit::call_graph graph, covkit::load_call_graph(*inputs, wanted.load));
  clear_progress_bar();
  if (!wanted.root().empty()) return calls::analyse(wanted, graph);
  COVKIT_TRY(covkit::save_calls(graph, wanted.paths));
  return done;
}

}  // namespace cli
