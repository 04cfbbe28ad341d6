// The running sums of a call_merger, in order of arrival, and their conversion to a sorted call_graph.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <numeric>
#include <string_view>
#include <tuple>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/model/call_graph.hpp>

namespace covkit::detail::calls {

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) noexcept {
  return (hash ^ (hash >> 29) ^ value) * 0xff51afd7ed558ccdU;
}

/// The lower of two lines or addresses, where 0 is unknown.
constexpr std::uint64_t lowest_known(std::uint64_t a, std::uint64_t b) noexcept {
  return a == 0 || (b != 0 && b < a) ? b : a;
}

/// Numbers distinct keys from 0, in order of arrival.
template <class Key>
class numbering {
 public:
  /// For a new key, `keep(key)` gives what is stored.
  template <class Keep>
  std::uint32_t number(const Key& key, std::uint64_t hash, const Keep& keep) {
    const auto known = index_.find(hash, [&](std::size_t at) { return keys_[at] == key; });
    if (known) return static_cast<std::uint32_t>(*known);
    index_.insert(hash, keys_.size());
    keys_.push_back(keep(key));
    return static_cast<std::uint32_t>(keys_.size() - 1);
  }

  const std::vector<Key>& keys() const noexcept { return keys_; }

 private:
  std::vector<Key> keys_;
  hash_index index_;
};

/// Where a cost arose, with functions and files by number. Self costs leave `callee` at 0.
struct site_key {
  std::uint32_t function = 0;
  std::uint32_t callee = 0;
  std::uint32_t file = 0;
  std::uint64_t line = 0;
  std::uint64_t address = 0;

  friend bool operator==(const site_key&, const site_key&) = default;
};

struct site_table {
  numbering<site_key> sites;
  cost_table costs;

  std::size_t row(const site_key& key) {
    const std::uint64_t hash = mix(mix(mix(mix(mix(0, key.function), key.callee), key.file), key.line), key.address);
    return sites.number(key, hash, [&](const site_key& added) {
      costs.add_row();
      return added;
    });
  }
};

struct call_facts {
  std::uint64_t count = 0;
  std::uint64_t target_line = 0;
  std::uint64_t target_address = 0;
};

struct call_sums {
  /// Has the text and the events from the start, and the rest once it is sorted.
  std::shared_ptr<call_graph_storage> graph = std::make_shared<call_graph_storage>();
  numbering<std::string_view> paths;
  numbering<call_symbol> functions;
  site_table self;
  site_table calls;
  std::vector<call_facts> facts;  // One for each row of `calls`.
  bool saturated = false;

  // Paths come in runs, and comparing with the last is cheaper than hashing.
  std::uint32_t last_file = 0;
  std::uint32_t last_object = 0;

  std::uint32_t file(std::string_view text) { return path(text, last_file); }

  std::uint32_t path(std::string_view text, std::uint32_t& last) {
    if (last < paths.keys().size() && paths.keys()[last] == text) return last;
    return last = paths.number(text, hash_bytes(text), [&](std::string_view added) { return graph->text.keep(added); });
  }

  std::uint32_t function(const call_symbol& symbol) {
    const std::uint32_t source = file(symbol.file);
    const std::uint32_t object = path(symbol.object, last_object);
    return functions.number(symbol, mix(mix(hash_bytes(symbol.name), source), object), [&](const call_symbol& added) {
      return call_symbol{graph->text.keep(added.name), paths.keys()[source], paths.keys()[object]};
    });
  }
};

/// For each key, its position once they are sorted.
template <class Key, class Less>
std::vector<std::uint32_t> ranks(const std::vector<Key>& keys, const Less& less) {
  std::vector<std::uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), std::uint32_t{0});
  std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return less(keys[a], keys[b]); });
  std::vector<std::uint32_t> rank(keys.size());
  for (std::uint32_t at = 0; at < order.size(); ++at) rank[order[at]] = at;
  return rank;
}

/// Fills sums.graph in an order that does not depend on the order of arrival.
class graph_sorter {
 public:
  explicit graph_sorter(call_sums& sums)
      : sums_(sums),
        graph_(*sums.graph),
        path_rank_(ranks(sums.paths.keys(), [](std::string_view a, std::string_view b) { return a < b; })),
        function_rank_(ranks(sums.functions.keys(), [](const call_symbol& a, const call_symbol& b) {
          return std::tie(a.name, a.file, a.object) < std::tie(b.name, b.file, b.object);
        })) {}

  void run() {
    graph_.functions.resize(function_rank_.size());
    for (std::size_t f = 0; f < function_rank_.size(); ++f) {
      graph_.functions[function_rank_[f]] = sums_.functions.keys()[f];
    }
    fill_positions();
    fill_calls();
  }

 private:
  // The table's rows in order. `first` gets where each function's rows start.
  std::vector<std::uint32_t> sorted_rows(const site_table& table, std::vector<std::size_t>& first) const {
    const std::vector<site_key>& keys = table.sites.keys();
    first.assign(function_rank_.size() + 1, 0);
    for (const site_key& key : keys) ++first[function_rank_[key.function] + 1];
    std::partial_sum(first.begin(), first.end(), first.begin());
    std::vector<std::uint32_t> rows(keys.size());
    std::vector<std::size_t> next = first;
    for (std::uint32_t row = 0; row < keys.size(); ++row) rows[next[function_rank_[keys[row].function]]++] = row;
    const auto order = [&](std::uint32_t row) {
      const site_key& key = keys[row];
      return std::tuple(function_rank_[key.callee], key.address, path_rank_[key.file], key.line);
    };
    for (std::size_t f = 0; f < function_rank_.size(); ++f) {
      std::sort(rows.data() + first[f], rows.data() + first[f + 1],
                [&](std::uint32_t a, std::uint32_t b) { return order(a) < order(b); });
    }
    return rows;
  }

  code_position position(const site_key& key) const { return {sums_.paths.keys()[key.file], key.line, key.address}; }

  void fill_positions() {
    const std::vector<std::uint32_t> rows = sorted_rows(sums_.self, graph_.first_position);
    graph_.function_costs = cost_table(graph_.events.size(), graph_.functions.size());
    graph_.position_costs = cost_table(graph_.events.size(), rows.size());
    graph_.positions.reserve(rows.size());
    for (const std::uint32_t row : rows) {
      const site_key& key = sums_.self.sites.keys()[row];
      sums_.saturated |= graph_.function_costs.add(function_rank_[key.function], sums_.self.costs.row(row));
      graph_.position_costs.add(graph_.positions.size(), sums_.self.costs.row(row));
      graph_.positions.push_back(position(key));
    }
  }

  void fill_calls() {
    const std::vector<std::uint32_t> rows = sorted_rows(sums_.calls, graph_.first_call);
    graph_.arc_costs = cost_table(graph_.events.size());
    graph_.call_costs = cost_table(graph_.events.size(), rows.size());
    graph_.calls.reserve(rows.size());
    for (const std::uint32_t row : rows) {
      const site_key& key = sums_.calls.sites.keys()[row];
      const call_facts& facts = sums_.facts[row];
      add_to_arc({function_rank_[key.function], function_rank_[key.callee], facts.count}, sums_.calls.costs.row(row));
      graph_.call_costs.add(graph_.calls.size(), sums_.calls.costs.row(row));
      graph_.calls.push_back(
          {position(key), sums_.functions.keys()[key.callee], facts.target_line, facts.target_address, facts.count});
    }
  }

  // The sites of one arc arrive together.
  void add_to_arc(const call_arc& site, std::span<const std::uint64_t> costs) {
    std::vector<call_arc>& arcs = graph_.arcs;
    if (arcs.empty() || arcs.back().caller != site.caller || arcs.back().callee != site.callee) {
      arcs.push_back({site.caller, site.callee, 0});
      graph_.arc_costs.add_row();
    }
    sums_.saturated |= add_count(arcs.back().count, site.count);
    sums_.saturated |= graph_.arc_costs.add(arcs.size() - 1, costs);
  }

  call_sums& sums_;
  call_graph_storage& graph_;
  std::vector<std::uint32_t> path_rank_;
  std::vector<std::uint32_t> function_rank_;
};

}  // namespace covkit::detail::calls
