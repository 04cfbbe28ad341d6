// A call graph prepared for analysis: one event, with the cycles found and folded.
//
// Making one takes linear time. It keeps its graph alive and never changes, so copies are cheap
// and any number of analyses can run on it side by side.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <covkit/calls/detail/flow_graph.hpp>
#include <covkit/calls/detail/names.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/core/result.hpp>
#include <covkit/model/call_graph.hpp>

namespace covkit {
namespace detail::calls {

struct flow_access;

inline constexpr std::size_t most_candidates = 5;

// Whole, unlike an excerpt, so that it can be copied.
inline void add_candidate(std::string& message, std::string_view name) {
  message += concat(message.ends_with(':') ? " \"" : ", \"", printable(name), '"');
}

inline error unknown_function(std::span<const call_node> nodes, std::string_view query) {
  typo_counter typos(query);
  std::vector<std::tuple<std::size_t, std::size_t, std::string_view>> ranked;
  for (const call_node& node : nodes) {
    const std::string_view name = node.symbol.name;
    if (!ranked.empty() && std::get<2>(ranked.back()) == name) continue;
    ranked.emplace_back(typos(name), std::max(name.size(), query.size()) - std::min(name.size(), query.size()), name);
  }
  const std::size_t shown = std::min(ranked.size(), most_candidates);
  std::partial_sort(ranked.data(), ranked.data() + shown, ranked.data() + ranked.size());
  std::string message = concat("no function of the profile is named ", excerpt(query), ". The nearest are:");
  for (std::size_t i = 0; i < shown; ++i) add_candidate(message, std::get<2>(ranked[i]));
  return {error_code::argument, std::move(message)};
}

inline error ambiguous_function(std::span<const call_node> nodes, std::string_view query,
                                std::vector<std::size_t> found) {
  detail::sort_stably(found.begin(), found.end(),
                      [&](std::size_t a, std::size_t b) { return nodes[a].inclusive_cost > nodes[b].inclusive_cost; });
  std::string message = concat(excerpt(query), " is ambiguous. Write FILE:NAME, OBJECT:NAME or one of:");
  const std::size_t shown = std::min(found.size(), 2 * most_candidates);
  for (std::size_t i = 0; i < shown; ++i) add_candidate(message, qualified_name(nodes[found[i]].symbol));
  if (shown < found.size()) message += concat(" and ", found.size() - shown, " more");
  return {error_code::argument, std::move(message)};
}

enum class suffixes : bool { exact, any };

/// The nodes that the query names. With suffixes::any, these are all the contexts of one function.
inline result<std::vector<std::size_t>> find_nodes(std::span<const call_node> nodes, std::string_view query,
                                                   suffixes rule) {
  std::vector<std::size_t> plain;
  std::vector<std::size_t> qualified;
  for (std::size_t v = 0; v < nodes.size(); ++v) {
    const call_symbol& symbol = nodes[v].symbol;
    call_symbol stem = symbol;
    if (rule == suffixes::any && !nodes[v].is_cycle) stem.name = without_suffixes(symbol.name);
    if (query == symbol.name || query == stem.name) {
      plain.push_back(v);
    } else if (is_qualified_name(query, symbol) || is_qualified_name(query, stem)) {
      qualified.push_back(v);
    }
  }
  const std::vector<std::size_t>& found = plain.empty() ? qualified : plain;
  if (found.empty()) return unknown_function(nodes, query);
  const call_symbol& first = nodes[found.front()].symbol;
  for (const std::size_t v : found) {
    const call_symbol& other = nodes[v].symbol;
    if (other.file != first.file || other.object != first.object) return ambiguous_function(nodes, query, found);
  }
  return found;
}

}  // namespace detail::calls

class call_flow {
 public:
  /// `event` is measured or derived; by default it is the profile's first.
  static result<call_flow> of(const call_graph& graph, std::string_view event = {}) {
    if (graph.empty() || graph.events().empty()) return error{error_code::no_data, "the profile holds no costs"};
    const auto flow = std::make_shared<detail::calls::flow_graph>();
    flow->graph = graph;
    flow->event = event.empty() ? graph.events().front().name : event;
    COVKIT_ASSIGN(const auto weights, detail::calls::event_solver(graph).weights(flow->event));
    detail::calls::add_nodes(*flow, weights);
    detail::calls::add_arcs(*flow, weights);
    return call_flow(flow);
  }

  const call_graph& graph() const noexcept { return flow_->graph; }
  std::string_view event() const noexcept { return flow_->event; }

  /// The graph's functions at their own positions, then the cycles.
  std::span<const call_node> nodes() const noexcept { return flow_->nodes; }

  /// The node called NAME, FILE:NAME, OBJECT:NAME or OBJECT:FILE:NAME, where a path may lack its
  /// first folders. If there is none, or several, the error lists candidates.
  result<std::size_t> find(std::string_view name) const {
    COVKIT_ASSIGN(const auto found, detail::calls::find_nodes(nodes(), name, detail::calls::suffixes::exact));
    return found.front();
  }

 private:
  friend struct detail::calls::flow_access;

  explicit call_flow(std::shared_ptr<const detail::calls::flow_graph> flow) noexcept : flow_(std::move(flow)) {}

  std::shared_ptr<const detail::calls::flow_graph> flow_;
};

struct detail::calls::flow_access {
  static const flow_graph& of(const call_flow& flow) noexcept { return *flow.flow_; }
};

}  // namespace covkit
