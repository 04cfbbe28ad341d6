// covkit calls: call-graph coverage from Callgrind profiles.
#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/calls/dot.hpp>
#include <covkit/calls/json.hpp>
#include <covkit/calls/table.hpp>
#include <covkit/format/callgrind/writer.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/load/call_graph.hpp>

#include "commands.hpp"
#include "console.hpp"

namespace cli {
namespace calls {
namespace {

struct request {
  std::string called;
  std::string callers;
  std::string from;
  std::string event;
  std::optional<std::size_t> limit;
  std::string format;
  std::vector<std::string> paths;
  covkit::call_load_options load;

  const std::string& root() const { return called.empty() ? callers : called; }

  std::string_view format_of(std::string_view path) const {
    if (!format.empty()) return format;
    for (const std::string_view extension : {".tsv", ".json", ".dot", ".callgrind"}) {
      if (path.ends_with(extension)) return extension.substr(1);
    }
    if (path.ends_with(".gv")) return "dot";
    return root().empty() && path != "-" ? "callgrind" : "text";
  }
};

syntax describe(request& into) {
  return {"calls PROFILE... --called F | --callers F [OPTION...]",
          "Call-graph coverage from Callgrind profiles, which add up. F is a function, FILE:NAME or a cycle.\n"
          "With no F, -o saves the merged profile.",
          "calls callgrind.out.1234 --callers parse --from 'test_*'",
          {{"--called", "F", "where the cost of F goes", set_text(into.called)},
           {"--callers", "F", "on whose behalf F runs", set_text(into.callers)},
           {"--from", "PATTERN", "with --callers: the matching functions that reach F, and how", set_text(into.from)},
           {"--event", "NAME", "the cost to follow; by default the profile's first", set_text(into.event)},
           {"--limit", "N", "the most rows, 0 for all; by default 50 in a table and 30 in a picture",
            [&into](const std::string& value) { return set_number(into.limit.emplace())(value); }},
           {"-o, --output", "FILE", "write here; may be repeated, and the extension picks the format",
            append_to(into.paths)},
           {"--format", "NAME", "text, tsv, json, dot or callgrind", set_text(into.format)},
           limit_option(into.load.limits)}};
}

/// Empty if the request makes sense.
std::string mistake_in(const request& wanted, bool has_inputs) {
  constexpr std::array<std::string_view, 5> formats{"text", "tsv", "json", "dot", "callgrind"};
  if (!has_inputs) return "name a profile";
  if (!wanted.called.empty() && !wanted.callers.empty()) return "give --called or --callers, not both";
  if (!wanted.from.empty() && wanted.callers.empty()) return "--from goes with --callers";
  for (const std::string& path : wanted.paths) {
    const std::string_view format = wanted.format_of(path);
    if (std::find(formats.begin(), formats.end(), format) == formats.end()) {
      return "expected text, tsv, json, dot or callgrind, found " + covkit::detail::excerpt(format);
    }
    if (format != "callgrind" && wanted.root().empty()) return "name a function with --called or --callers";
    if (format == "callgrind" && !wanted.root().empty())
      return "a merged profile is written whole; leave out the function";
  }
  return {};
}

template <class Result>
covkit::result<int> report(const request& wanted, const Result& result) {
  constexpr std::size_t table_rows = 50;
  const covkit::call_report_options options{.limit = wanted.limit.value_or(0)};
  for (const std::string& path : wanted.paths) {
    const std::string_view format = wanted.format_of(path);
    COVKIT_TRY(covkit::write_file(path, [&](covkit::output_ref out) {
      if (format == "tsv") return covkit::tsv::write(result, out, options);
      if (format == "json") return covkit::json::write(result, out, options);
      if (format == "dot")
        return wanted.limit ? covkit::dot::write(result, out, options) : covkit::dot::write(result, out);
      return covkit::text::write(result, out, {.limit = wanted.limit.value_or(table_rows)});
    }));
    if (format != "tsv") continue;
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

covkit::result<int> save(const request& wanted, const covkit::call_graph& graph) {
  for (const std::string& path : wanted.paths) {
    COVKIT_TRY(covkit::write_file(
        path, [&](covkit::output_ref out) { return covkit::copy(graph.read(), covkit::callgrind::writer(out)); }));
  }
  return done;
}

}  // namespace
}  // namespace calls

covkit::result<int> run_calls(arguments given) {
  calls::request wanted;
  const syntax command = calls::describe(wanted);
  COVKIT_ASSIGN(const auto inputs, parse(command, given));
  if (!inputs) return done;
  if (wanted.paths.empty()) wanted.paths = {"-"};
  if (const std::string mistake = calls::mistake_in(wanted, !inputs->empty()); !mistake.empty())
    return misuse(command, mistake);

  wanted.load.drop_positions = !wanted.root().empty();
  wanted.load.on_warning = say_warning;
  wanted.load.on_progress = progress_bar();
  COVKIT_ASSIGN(const covkit::call_graph graph, covkit::load_call_graph(*inputs, wanted.load));
  clear_progress_bar();
  return wanted.root().empty() ? calls::save(wanted, graph) : calls::analyse(wanted, graph);
}

}  // namespace cli
