// Call graphs from text, and text from call graphs, for the tests of call profiles.
#pragma once

#include <string>
#include <string_view>

#include <covkit/calls/merge.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/format/callgrind/reader.hpp>
#include <covkit/format/callgrind/writer.hpp>

#include "support/checks.hpp"

namespace testing {

inline covkit::result<covkit::call_graph> read_calls(std::string_view text,
                                                     const covkit::warning_handler& on_warning = {}) {
  covkit::call_merger sum({.on_warning = on_warning});
  COVKIT_TRY(covkit::copy(covkit::callgrind::reader(text, {"p", on_warning}), sum));
  return sum.take();
}

/// "diamond" for a folder of tests/data/callgrind, or "producers/pprof" for a file.
inline std::string call_sample(const std::string& name) {
  return read_data("callgrind/" + name + (name.find('/') == std::string::npos ? "/profile.callgrind" : ".callgrind"));
}

inline covkit::call_graph sample_calls(const std::string& name) { return must(read_calls(call_sample(name))); }

inline std::string write_calls(const covkit::call_graph& graph) {
  std::string text;
  must(covkit::copy(graph.read(), covkit::callgrind::writer(text)));
  return text;
}

/// The first event, as "f=5 g=2 f>g=1x2 ": self costs, then each arc's count and cost.
inline std::string outline(const covkit::call_graph& graph) {
  std::string text;
  const auto functions = graph.functions();
  for (std::size_t f = 0; f < functions.size(); ++f)
    text += covkit::detail::concat(functions[f].name, '=', graph.self_costs(f)[0], ' ');
  for (std::size_t i = 0; i < graph.arcs().size(); ++i) {
    const covkit::call_arc& arc = graph.arcs()[i];
    text += covkit::detail::concat(functions[arc.caller].name, '>', functions[arc.callee].name, '=', arc.count, 'x',
                                   graph.arc_costs(i)[0], ' ');
  }
  return text;
}

/// Profile text for one arc.
inline std::string arc_text(std::string_view caller, std::string_view callee, std::uint64_t cost,
                            std::uint64_t count = 1) {
  return covkit::detail::concat("fn=", caller, "\ncfn=", callee, "\ncalls=", count, " 0\n0 ", cost, '\n');
}

inline std::string self_text(std::string_view function, std::uint64_t cost) {
  return covkit::detail::concat("fn=", function, "\n0 ", cost, '\n');
}

}  // namespace testing
