#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include <covkit/calls/coverage.hpp>
#include <covkit/calls/reach.hpp>
#include <covkit/core/detail/parallel.hpp>

#include "support/call_profiles.hpp"

namespace call_coverage_test {

using covkit::call_coverage;
using covkit::call_direction;
using covkit::call_flow;
using covkit::call_share;
using covkit::error_code;
using covkit::detail::concat;
using covkit::detail::take_until;
using testing::arc_text;
using testing::check_fails;
using testing::must;
using testing::self_text;

call_flow flow_of(const std::string& body) {
  return must(call_flow::of(must(testing::read_calls("events: Ir\n" + body))));
}
call_flow sample(const std::string& name) { return must(call_flow::of(testing::sample_calls(name))); }
bool alike(double a, double b) { return std::abs(a - b) <= 1e-9 * std::max(1.0, b); }

call_share share_of(const call_coverage& result, std::size_t node) {
  for (const call_share& row : result.rows()) {
    if (row.node == node) return row;
  }
  return {};
}

// Rows by name and least distance, which tells the two "(below main)" apart.
using table = std::map<std::pair<std::string, double>, std::vector<double>>;

table parse_table(std::string_view text) {
  table rows;
  for (take_until(text, '\n'); !text.empty();) {
    std::string_view line = take_until(text, '\n');
    const std::string name(take_until(line, '\t'));
    std::vector<double> numbers;
    while (!line.empty()) numbers.push_back(std::stod(std::string(take_until(line, '\t'))));
    rows[{name, numbers[3]}] = numbers;
  }
  return rows;
}

TEST_CASE("call coverage: every sample gives the table of an independent exact analysis") {
  const auto paths = testing::data_files("callgrind/*/exact-*.tsv");
  CHECK(paths.size() > 20);
  for (const std::string& path : paths) {
    INFO(path);
    const std::string folder(covkit::detail::base_name(covkit::detail::parent_path(path)));
    std::string_view name = covkit::detail::base_name(path).substr(6);
    const auto direction = take_until(name, '-') == "called" ? call_direction::called : call_direction::callers;
    const call_flow flow = sample(folder);
    const std::string root = concat(take_until(name, '.'), folder == "dispatch-contexts" ? "'main'(below main)" : "");
    const call_coverage result(flow, must(flow.find(root)), direction);
    table wanted = parse_table(testing::read_file(path));
    CHECK(result.rows().size() == wanted.size());
    for (const call_share& row : result.rows()) {
      std::vector<double> got{row.inclusive, row.self, row.calls};
      for (const auto steps : {row.min_distance, row.max_distance, row.median, row.mode})
        got.push_back(static_cast<double>(steps));
      const auto& numbers = wanted[{std::string(flow.nodes()[row.node].symbol.name), got[3]}];
      CHECK(std::equal(got.begin(), got.end(), numbers.begin(), numbers.end(), alike));
    }
  }
}

// Runs a random program and writes what Callgrind would, so that what enters a function equals what leaves it.
std::uint64_t run_function(std::mt19937& random, std::size_t functions, bool recursive, std::size_t f, int depth,
                           std::string& text) {
  std::uint64_t total = random() % 4 == 0 ? 0 : random() % 100;
  text += self_text(concat('f', f), total);
  for (auto calls = depth == 0 ? 3 : random() % 3; calls > 0 && depth < 6 && f + 1 < functions; --calls) {
    const std::size_t callee =
        recursive && random() % 4 == 0 ? 1 + random() % (functions - 1) : f + 1 + random() % (functions - f - 1);
    const std::uint64_t cost = run_function(random, functions, recursive, callee, depth + 1, text);
    text += arc_text(concat('f', f), concat('f', callee), cost);
    total += cost;
  }
  return total;
}

std::string random_arcs(std::mt19937& random, std::size_t functions) {
  std::string text;
  for (std::size_t f = 0; f < functions; ++f) text += self_text(concat('f', f), random() % 3 * (random() % 50));
  for (std::size_t i = random() % (3 * functions); i > 0; --i) {
    const auto caller = random() % functions;
    const auto callee = random() % functions;
    text += arc_text(concat('f', caller), concat('f', callee), random() % 4 * 17);
  }
  return text;
}

bool is_consistent(const call_share& row) {
  const auto sum = [](const covkit::distance_histogram& h) { return std::accumulate(h.begin(), h.end(), 0.0); };
  const covkit::distance_histogram shares = row.inclusive_histogram();
  const double before_median = std::accumulate(shares.data(), shares.data() + row.median, 0.0);
  return row.inclusive > 0 && row.inclusive <= 1 && row.self >= 0 && row.self <= row.inclusive &&
         alike(sum(shares), row.inclusive) && alike(sum(row.self_histogram()), row.self) &&
         shares[row.min_distance] > 0 && shares[row.max_distance] > 0 &&
         alike(shares[row.mode], *std::max_element(shares.begin(), shares.end())) &&
         before_median < row.inclusive / 2 && before_median + shares[row.median] > row.inclusive / 2 - 1e-9;
}

TEST_CASE("call coverage: on random graphs shares are fractions, both directions agree, and no cost is lost") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    INFO("seed ", seed);
    std::mt19937 random(seed);
    const std::size_t functions = 2 + random() % 14;
    const bool balanced = seed % 3 != 0;
    std::string text = balanced ? "" : random_arcs(random, functions);
    if (balanced) run_function(random, functions, seed % 3 == 1, 0, 0, text);
    const call_flow flow = flow_of(text);
    const auto nodes = flow.nodes();
    std::vector<call_coverage> callers;
    callers.reserve(nodes.size());
    for (std::size_t v = 0; v < nodes.size(); ++v) callers.emplace_back(flow, v, call_direction::callers);
    for (std::size_t r = 0; r < nodes.size(); ++r) {
      const call_coverage called(flow, r, call_direction::called);
      bool holds = std::all_of(called.rows().begin(), called.rows().end(), is_consistent) &&
                   std::all_of(callers[r].rows().begin(), callers[r].rows().end(), is_consistent);
      double spent = nodes[r].self_cost;
      for (std::size_t v = 0; v < nodes.size(); ++v) {
        const call_share down = share_of(called, v);
        const call_share up = share_of(callers[v], r);
        holds &= alike(down.inclusive * nodes[r].inclusive_cost, up.inclusive * nodes[v].inclusive_cost) &&
                 down.min_distance == up.min_distance && down.max_distance == up.max_distance;
        spent += down.self * nodes[r].inclusive_cost;
      }
      CHECK(holds);
      if (balanced) CHECK(alike(spent, nodes[r].inclusive_cost));
    }
  }
}

TEST_CASE("call reach: on random graphs cycles and chains are those of the transitive closure") {
  constexpr std::size_t apart = 99;
  for (unsigned seed = 0; seed < 60; ++seed) {
    INFO("seed ", seed);
    std::mt19937 random(seed);
    const std::size_t size = 2 + random() % 10;
    const call_flow flow = flow_of(random_arcs(random, size));
    std::vector<std::vector<std::size_t>> steps(size, std::vector<std::size_t>(size, apart));
    for (const covkit::call_arc& arc : flow.graph().arcs()) steps[arc.caller][arc.callee] = 1;
    for (std::size_t k = 0; k < size; ++k) {
      for (auto& from : steps) {
        for (std::size_t to = 0; to < size; ++to) from[to] = std::min(from[to], from[k] + steps[k][to]);
      }
    }
    for (std::size_t to = 0; to < size; ++to) {
      const auto reach = must(covkit::call_reach::of(flow, flow.nodes()[to].symbol.name));
      std::vector<std::size_t> found(size, apart);
      bool holds = true;
      for (const auto& origin : reach.origins()) {
        const auto chain = reach.chain(origin);
        found[origin.node] = chain.size() - 1;
        holds &= chain.back() == to;
        for (std::size_t i = 1; i < chain.size(); ++i) holds &= steps[chain[i - 1]][chain[i]] == 1;
      }
      for (std::size_t from = 0; from < size; ++from) {
        const bool together = flow.nodes()[from].cycle && flow.nodes()[from].cycle == flow.nodes()[to].cycle;
        holds &= from == to ||
                 (found[from] == steps[from][to] && together == (steps[from][to] < apart && steps[to][from] < apart));
      }
      CHECK(holds);
    }
  }
}

TEST_CASE("call coverage: a cycle as root sees all its members, and all its cost") {
  const call_flow flow = sample("mutual-flat");
  const std::size_t cycle = must(flow.find("<cycle ping>"));
  const call_coverage result(flow, cycle, call_direction::called);
  double self = 0;
  for (const call_share& row : result.rows()) self += row.self;
  CHECK(alike(self, 1));
  CHECK(result.rows().size() == 4);
  CHECK(flow.nodes()[must(flow.find("pong"))].cycle == cycle);
  const call_flow recursion = sample("recursion");
  CHECK(recursion.nodes()[must(recursion.find("fib'2"))].calls_itself);
  CHECK_FALSE(recursion.nodes()[must(recursion.find("fib"))].calls_itself);
}

TEST_CASE("call coverage: a signal handler's uncounted calls do not overstate its caller") {
  const call_flow flow = flow_of(arc_text("main", "handler", 10) + self_text("handler", 40));
  const call_coverage result(flow, must(flow.find("handler")), call_direction::callers);
  CHECK(result.rows()[0].inclusive == 0.25);
}

TEST_CASE("call coverage: any measured or derived event can be analysed") {
  const auto graph =
      must(testing::read_calls("event: T = S + B\nevent: S = A + 2 B\nevent: Loop = Loop\nevent: Odd = Z\nevents: A B "
                               "None\nfn=f\n1 10 0\ncfn=g\ncalls=1 1\n1 0 10\nfn=g\n1 0 10\n"));
  for (const auto& [event, share] : {std::pair{"", 0.0}, {"B", 1.0}, {"S", 2.0 / 3}, {"T", 0.75}, {"None", 0.0}}) {
    CHECK(alike(share_of(call_coverage(must(call_flow::of(graph, event)), 0, call_direction::called), 1).inclusive,
                share));
  }
  check_fails(call_flow::of(graph, "X"), error_code::argument, "it has A B None T S");
  for (const char* event : {"Loop", "Odd"}) check_fails(call_flow::of(graph, event), error_code::malformed, "formula");
  check_fails(call_flow::of({}), error_code::no_data, "no costs");
}

TEST_CASE("call flow: an unknown or ambiguous name gets candidates, and a place settles it") {
  const call_flow flow = sample("diamond");
  check_fails(flow.find("mian"), error_code::argument, "The nearest are: \"main\"");
  check_fails(flow.find("LEAF"), error_code::argument, "The nearest are: \"leaf\"");
  check_fails(flow.find("ond.c:main"), error_code::argument, "no function");
  check_fails(sample("dispatch-contexts").find("test_b"), error_code::argument, "test_b'main'(below main)");
  check_fails(flow.find("(below main)"), error_code::argument, "\"/project/callgrind/bin/diamond:??\?:(below main)");
  CHECK(flow.nodes()[must(flow.find("libc.so.6:(below main)"))].symbol.object.ends_with("libc.so.6"));
  CHECK(must(flow.find("bin/diamond:(below main)")) == must(flow.find("diamond:??\?:(below main)")));
  CHECK(must(flow.find("src/diamond.c:main")) == must(flow.find("main")));
}

std::string chains(const call_flow& flow, std::string_view target, std::string_view pattern) {
  const auto reach = must(covkit::call_reach::of(flow, target, pattern));
  std::string text;
  for (const auto& origin : reach.origins()) {
    for (const std::size_t node : reach.chain(origin)) text += concat(flow.nodes()[node].symbol.name, ' ');
    text += "| ";
  }
  return text;
}

TEST_CASE("call reach: it is an upper bound, which separate callers make exact") {
  CHECK(chains(sample("dispatch"), "handle_b", "test_*") == "test_a dispatch handle_b | test_b dispatch handle_b | ");
  CHECK(chains(sample("dispatch-contexts"), "handle_b", "test_?") ==
        "test_b'main'(below main) dispatch'test_b'main handle_b'dispatch'test_b | ");
  CHECK(chains(sample("mutual-flat"), "<cycle ping>", "enter_*") == "enter_ping ping | enter_pong pong | ");
  check_fails(covkit::call_reach::of(sample("dispatch"), "nobody"), error_code::argument, "nearest");
}

TEST_CASE("call coverage: analyses of one flow run side by side") {
  const call_flow flow = sample("layers");
  const auto weight = [&](std::size_t root) {
    const call_coverage result(flow, root, call_direction::called);
    return result.rows().empty() ? 0 : result.rows().back().inclusive;
  };
  std::vector<double> weights(flow.nodes().size());
  covkit::detail::parallel_for(weights.size(), 4, [&](std::size_t root, std::size_t) { weights[root] = weight(root); });
  for (std::size_t root = 0; root < weights.size(); ++root) CHECK(weights[root] == weight(root));
}

TEST_CASE("call coverage: a hub with 9,000 callers and 9,000 callees gives every one of 81 million paths its share") {
  constexpr std::uint64_t spokes = 9000;
  std::string text;
  for (std::uint64_t i = 0; i < spokes; ++i) {
    text += arc_text("main", concat('a', i), 1) + arc_text(concat('a', i), "hub", 1) +
            arc_text("hub", concat('z', i), 1) + self_text(concat('z', i), 1);
  }
  const call_flow flow = flow_of(text);
  const call_coverage result(flow, must(flow.find("main")), call_direction::called);
  CHECK(result.rows().size() == 2 * spokes + 1);
  CHECK(alike(share_of(result, must(flow.find("z17"))).self * spokes, 1));
}

// Built as the merger would leave it, since a million names take long to parse and sort without optimisation.
covkit::call_graph chain_of(std::size_t depth) {
  const auto graph = std::make_shared<covkit::detail::call_graph_storage>();
  graph->events = {{"Ir"}};
  graph->functions.assign(depth + 1, {"f"});
  graph->functions.back().name = "last";
  graph->function_costs = graph->arc_costs = covkit::detail::cost_table(1, depth + 1);
  graph->function_costs.row(depth)[0] = 5;
  for (std::size_t f = 0; f < depth; ++f) {
    graph->arcs.push_back({f, f + 1, 1});
    graph->arc_costs.row(f)[0] = 5;
  }
  return covkit::call_graph(graph);
}

TEST_CASE("call coverage: a chain a million calls deep does not overflow the stack") {
  constexpr std::size_t depth = 1000000;
  const call_coverage result(must(call_flow::of(chain_of(depth))), 0, call_direction::called);
  const call_share& last = result.rows().back();
  CHECK(last.min_distance == depth);
  CHECK(last.self_histogram().back() == 1);
}

}  // namespace call_coverage_test
