// Reads a Callgrind profile, writes it and reads it back, and runs every analysis on it.
#include <string>
#include <string_view>

#include <covkit/calls/coverage.hpp>
#include <covkit/calls/executed_code.hpp>
#include <covkit/calls/merge.hpp>
#include <covkit/calls/reach.hpp>
#include <covkit/calls/table.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/format/callgrind/reader.hpp>
#include <covkit/format/callgrind/writer.hpp>

#include "fuzz/target.hpp"

namespace fuzz_callgrind {

covkit::result<covkit::call_graph> read(std::string_view text) {
  covkit::call_merger sum;
  COVKIT_TRY(covkit::copy(covkit::callgrind::reader(text, {.limits = fuzz::limits}), sum));
  return sum.take();
}

void analyse(const covkit::call_flow& flow, std::size_t root) {
  for (const auto direction : {covkit::call_direction::called, covkit::call_direction::callers}) {
    const covkit::call_coverage result(flow, root, direction);
    for (const covkit::call_share& row : result.rows())
      fuzz::require(row.self >= 0 && row.self <= row.inclusive && row.inclusive <= 1);
    std::string table;
    fuzz::require(static_cast<bool>(covkit::text::write(result, table)));
  }
  static_cast<void>(covkit::call_reach::of(flow, flow.nodes()[root].symbol.name.substr(1)));
}

void run(std::string_view bytes) {
  static_cast<void>(covkit::detail::callgrind::is_profile(bytes));
  const auto graph = read(bytes);
  if (!graph) return;
  std::string written;
  fuzz::require(static_cast<bool>(covkit::copy(graph->read(), covkit::callgrind::writer(written))));
  const auto again = read(written);
  fuzz::require(again && again->functions().size() == graph->functions().size() &&
                again->arcs().size() == graph->arcs().size());

  covkit::executed_code files(*graph);
  while (*files.next() != nullptr) {
  }
  const auto derived = graph->derived_events();
  if (const auto flow = covkit::call_flow::of(*graph, derived.empty() ? "" : derived.back().name)) {
    analyse(*flow, bytes.size() % flow->nodes().size());
  }
}

const bool registered = fuzz::add({"callgrind", {"callgrind/*.callgrind"}, run});

}  // namespace fuzz_callgrind
