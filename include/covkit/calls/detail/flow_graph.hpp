// Builds the acyclic graph that cost flows through, for one event.
//
// Arcs within a cycle count the same work many times, so they go. Each cycle gets a node of its
// own, which takes the arcs that enter any member and passes to each member what leaves through it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <covkit/calls/detail/components.hpp>
#include <covkit/calls/detail/events.hpp>
#include <covkit/calls/node.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/model/call_graph.hpp>

namespace covkit::detail::calls {

struct flow_arc {
  std::size_t caller = 0;
  std::size_t callee = 0;
  double cost = 0;
  double count = 0;
};

struct flow_graph {
  call_graph graph;
  std::string event;
  string_arena cycle_names;
  std::vector<call_node> nodes;
  /// Every node, callees before callers.
  std::vector<std::size_t> bottom_up;
  /// The acyclic arcs. None costs 0.
  grouped<flow_arc> by_caller;
  grouped<flow_arc> by_callee;
  /// The cost of each of graph.arcs().
  std::vector<double> arc_costs;
};

inline void add_nodes(flow_graph& flow, const event_weights& weights) {
  const std::span<const call_symbol> functions = flow.graph.functions();
  flow.nodes.reserve(functions.size() + functions.size() / 2);  // A cycle has two members or more.
  for (std::size_t f = 0; f < functions.size(); ++f) {
    flow.nodes.push_back({functions[f], weighted_cost(weights, flow.graph.self_costs(f))});
  }
  component_finder(flow.graph).run([&](std::span<const std::size_t> members) {
    flow.bottom_up.insert(flow.bottom_up.end(), members.begin(), members.end());
    if (members.size() == 1) return;
    for (const std::size_t member : members) flow.nodes[member].cycle = flow.nodes.size();
    call_symbol symbol = functions[*std::min_element(members.begin(), members.end())];
    symbol.name = flow.cycle_names.keep(concat("<cycle ", symbol.name, '>'));
    flow.bottom_up.push_back(flow.nodes.size());
    flow.nodes.push_back({.symbol = symbol, .is_cycle = true});
  });
}

/// The arcs that leave a function and its cycle, each led to the callee's cycle if it has one.
inline std::vector<flow_arc> outward_arcs(flow_graph& flow, const event_weights& weights) {
  std::vector<flow_arc> kept;
  kept.reserve(flow.graph.arcs().size() + flow.nodes.size());  // The arcs of cycles follow.
  flow.arc_costs.reserve(flow.graph.arcs().size());
  std::vector<std::size_t> latest_into(flow.nodes.size(), none);
  for (const call_arc& arc : flow.graph.arcs()) {
    const double cost = weighted_cost(weights, flow.graph.arc_costs(flow.arc_costs.size()));
    flow.arc_costs.push_back(cost);
    call_node& caller = flow.nodes[arc.caller];
    caller.calls_itself |= arc.caller == arc.callee;
    const std::size_t target = flow.nodes[arc.callee].cycle.value_or(arc.callee);
    if (cost == 0 || target == caller.cycle.value_or(arc.caller)) continue;
    std::size_t& at = latest_into[target];
    if (at == none || kept[at].caller != arc.caller) {
      at = kept.size();
      kept.push_back({arc.caller, target});
    }
    kept[at].cost += cost;
    kept[at].count += static_cast<double>(arc.count);
  }
  return kept;
}

inline void add_arcs(flow_graph& flow, const event_weights& weights) {
  std::vector<flow_arc> arcs = outward_arcs(flow, weights);
  std::vector<call_node>& nodes = flow.nodes;
  for (call_node& node : nodes) node.inclusive_cost = node.self_cost;
  for (const flow_arc& arc : arcs) nodes[arc.caller].inclusive_cost += arc.cost;
  for (std::size_t f = 0; f < flow.graph.functions().size(); ++f) {
    if (!nodes[f].cycle || nodes[f].inclusive_cost == 0) continue;
    arcs.push_back({*nodes[f].cycle, f, nodes[f].inclusive_cost, 0});
    nodes[*nodes[f].cycle].inclusive_cost += nodes[f].inclusive_cost;
  }
  flow.by_caller = grouped<flow_arc>(arcs, nodes.size(), &flow_arc::caller);
  flow.by_callee = grouped<flow_arc>(arcs, nodes.size(), &flow_arc::callee);
  // What enters is too little for a signal handler or a thread's entry, and what leaves for rounded costs.
  for (std::size_t v = 0; v < nodes.size(); ++v) {
    double entering = 0;
    for (const flow_arc& arc : flow.by_callee[v]) entering += arc.cost;
    nodes[v].inclusive_cost = std::max(nodes[v].inclusive_cost, entering);
  }
}

}  // namespace covkit::detail::calls
