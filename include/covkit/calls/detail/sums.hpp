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
    const auto known = index_.find_or_insert(hash, keys_.size(), [&](std::size_t at) { return keys_[at] == key; });
    if (known) return static_cast<std::uint32_t>(*known);
    keys_.push_back(keep(key));
    return static_cast<std::uint32_t>(keys_.size() - 1);
  }

  const std::vector<Key>& keys() const noexcept { return keys_; }
  std::vector<Key> take() && noexcept { return std::move(keys_); }

 private:
  std::vector<Key> keys_;
  hash_index index_;
};

struct site_table {
  numbering<cost_site> sites;
  cost_table costs;

  std::size_t row(const cost_site& key) {
    const std::uint64_t hash = mix(mix(mix(mix(mix(0, key.function), key.callee), key.file), key.line), key.address);
    return sites.number(key, hash, [&](const cost_site& added) {
      costs.add_row();
      return added;
    });
  }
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
    graph_.paths = std::move(sums_.paths).take();
    graph_.facts = std::move(sums_.facts);
    graph_.self = sorted(std::move(sums_.self));
    graph_.calls = sorted(std::move(sums_.calls));
    sum_functions();
    sum_arcs();
  }

 private:
  site_list sorted(site_table table) const {
    site_list list{
        std::move(table.sites).take(), std::move(table.costs), {}, std::vector<std::size_t>(function_rank_.size() + 1)};
    for (cost_site& site : list.sites) {
      site.function = function_rank_[site.function];
      site.callee = function_rank_[site.callee];
      ++list.first[site.function];
    }
    std::partial_sum(list.first.begin(), list.first.end(), list.first.begin());
    list.order.resize(list.sites.size());
    for (std::size_t row = list.sites.size(); row-- > 0;) {
      list.order[--list.first[list.sites[row].function]] = static_cast<std::uint32_t>(row);
    }
    const auto before = [&](std::uint32_t left, std::uint32_t right) {
      const cost_site& a = list.sites[left];
      const cost_site& b = list.sites[right];
      return std::tie(a.callee, a.address, path_rank_[a.file], a.line) <
             std::tie(b.callee, b.address, path_rank_[b.file], b.line);
    };
    for (std::size_t f = 0; f < function_rank_.size(); ++f) {
      std::sort(list.order.data() + list.first[f], list.order.data() + list.first[f + 1], before);
    }
    return list;
  }

  void sum_functions() {
    const site_list& self = graph_.self;
    graph_.function_costs = cost_table(graph_.events.size(), graph_.functions.size());
    for (std::size_t row = 0; row < self.sites.size(); ++row) {
      sums_.saturated |= graph_.function_costs.add(self.sites[row].function, self.costs.row(row));
    }
  }

  void sum_arcs() {
    const site_list& calls = graph_.calls;
    graph_.arcs.reserve(calls.sites.size());
    graph_.arc_costs = cost_table(graph_.events.size(), calls.sites.size());
    for (const std::uint32_t row : calls.order) {
      add_to_arc({calls.sites[row].function, calls.sites[row].callee, graph_.facts[row].count}, calls.costs.row(row));
    }
  }

  // The sites of one arc arrive together.
  void add_to_arc(const call_arc& site, std::span<const std::uint64_t> costs) {
    std::vector<call_arc>& arcs = graph_.arcs;
    if (arcs.empty() || arcs.back().caller != site.caller || arcs.back().callee != site.callee) {
      arcs.push_back({site.caller, site.callee, 0});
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
