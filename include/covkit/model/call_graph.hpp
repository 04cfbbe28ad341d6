// Merged call profiles: who called whom, how often and at what cost.
//
// It owns its data and owes nothing to the inputs. It never changes, so copies are cheap and
// threads may share it. A call_merger makes one.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <covkit/core/detail/kept_span.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/core/result.hpp>
#include <covkit/model/call_record.hpp>
#include <covkit/model/detail/cost_table.hpp>

namespace covkit {

/// All calls from one function to another. Both are positions in call_graph::functions().
struct call_arc {
  std::size_t caller = 0;
  std::size_t callee = 0;
  std::uint64_t count = 0;
};

namespace detail {

/// Where a cost arose, with functions and files by number. Self costs leave `callee` at 0.
struct cost_site {
  std::uint32_t function = 0;
  std::uint32_t callee = 0;
  std::uint32_t file = 0;
  std::uint64_t line = 0;
  std::uint64_t address = 0;

  friend bool operator==(const cost_site&, const cost_site&) = default;
};

struct call_facts {
  std::uint64_t count = 0;
  std::uint64_t target_line = 0;
  std::uint64_t target_address = 0;
};

/// Sites stay where the merger put them, since only a reader needs them in order.
struct site_list {
  std::vector<cost_site> sites;
  cost_table costs;
  /// Positions in `sites`, sorted. Function f has those from first[f] up to first[f + 1].
  std::vector<std::uint32_t> order;
  std::vector<std::size_t> first;

  std::span<const std::uint32_t> of(std::size_t f) const noexcept {
    return std::span(order).subspan(first[f], first[f + 1] - first[f]);
  }
};

struct call_graph_storage {
  string_arena text;
  std::vector<call_event> events;
  std::vector<call_event> derived_events;
  bool has_addresses = false;

  std::vector<call_symbol> functions;
  cost_table function_costs;
  std::vector<call_arc> arcs;
  cost_table arc_costs;

  std::vector<std::string_view> paths;
  site_list self;
  site_list calls;
  std::vector<call_facts> facts;  // One for each of calls.sites.
};

}  // namespace detail

class call_graph {
 public:
  /// Yields one record for each function that has costs or calls. It keeps the data alive.
  class reader {
   public:
    explicit reader(const call_graph& from) noexcept : storage_(from.storage_) {}

    result<const call_record*> next() {
      for (; next_ < storage_->functions.size(); ++next_) {
        if (!storage_->self.of(next_).empty() || !storage_->calls.of(next_).empty()) return spell_out(next_++);
      }
      return nullptr;
    }

   private:
    const call_record* spell_out(std::size_t f) {
      const detail::call_graph_storage& graph = *storage_;
      positions_.clear();
      calls_.clear();
      costs_.clear();
      for (const std::uint32_t row : graph.self.of(f)) positions_.push_back(take_site(graph.self, row));
      const std::size_t self_cells = costs_.size();
      for (const std::uint32_t row : graph.calls.of(f)) {
        const detail::call_facts& facts = graph.facts[row];
        calls_.push_back({take_site(graph.calls, row), graph.functions[graph.calls.sites[row].callee],
                          facts.target_line, facts.target_address, facts.count});
      }
      const std::span<const std::uint64_t> costs = costs_;
      record_ = {graph.functions[f],      graph.events, graph.derived_events,     graph.has_addresses, positions_,
                 costs.first(self_cells), calls_,       costs.subspan(self_cells)};
      return &record_;
    }

    // Appends the site's costs, and returns its position.
    code_position take_site(const detail::site_list& list, std::size_t row) {
      for (const std::uint64_t cost : list.costs.row(row)) costs_.push_back(cost);
      const detail::cost_site& site = list.sites[row];
      return {storage_->paths[site.file], site.line, site.address};
    }

    std::shared_ptr<const detail::call_graph_storage> storage_;
    std::size_t next_ = 0;
    std::vector<code_position> positions_;
    std::vector<call_site> calls_;
    std::vector<std::uint64_t> costs_;
    call_record record_;
  };

  call_graph() : storage_(std::make_shared<const detail::call_graph_storage>()) {}
  explicit call_graph(std::shared_ptr<const detail::call_graph_storage> storage) noexcept
      : storage_(std::move(storage)) {}

  /// The measured events, in the order in which the inputs first named them.
  std::span<const call_event> events() const& noexcept { return storage_->events; }
  std::span<const call_event> derived_events() const noexcept { return storage_->derived_events; }

  /// Sorted by name, then file, then object.
  std::span<const call_symbol> functions() const& noexcept { return storage_->functions; }
  /// Sorted by caller, then callee.
  std::span<const call_arc> arcs() const& noexcept { return storage_->arcs; }

  /// What a function itself cost, for each of events().
  std::span<const std::uint64_t> self_costs(std::size_t function) const noexcept {
    return storage_->function_costs.row(function);
  }
  /// What the calls of an arc cost, with all below them, for each of events().
  std::span<const std::uint64_t> arc_costs(std::size_t arc) const noexcept { return storage_->arc_costs.row(arc); }

  bool empty() const noexcept { return functions().empty(); }
  reader read() const noexcept { return reader(*this); }

  /// What a temporary gives keeps the data alive, so a loop over it is safe.
  detail::kept_span<call_event> events() const&& noexcept { return {events(), storage_}; }
  detail::kept_span<call_symbol> functions() const&& noexcept { return {functions(), storage_}; }
  detail::kept_span<call_arc> arcs() const&& noexcept { return {arcs(), storage_}; }

 private:
  std::shared_ptr<const detail::call_graph_storage> storage_;
};

template <>
struct detail::temporary<call_graph> : call_graph {
  const temporary* operator->() const noexcept { return this; }
  kept_span<call_event> events() const noexcept { return static_cast<const call_graph&&>(*this).events(); }
  kept_span<call_symbol> functions() const noexcept { return static_cast<const call_graph&&>(*this).functions(); }
  kept_span<call_arc> arcs() const noexcept { return static_cast<const call_graph&&>(*this).arcs(); }
};

}  // namespace covkit
