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

struct call_graph_storage {
  string_arena text;
  std::vector<call_event> events;
  std::vector<call_event> derived_events;
  bool has_addresses = false;

  std::vector<call_symbol> functions;
  cost_table function_costs;
  std::vector<call_arc> arcs;
  cost_table arc_costs;

  // Function f has the positions from first_position[f] up to first_position[f + 1]; so too its calls.
  std::vector<code_position> positions;
  cost_table position_costs;
  std::vector<std::size_t> first_position;
  std::vector<call_site> calls;
  cost_table call_costs;
  std::vector<std::size_t> first_call;

  call_record record(std::size_t f) const noexcept {
    const std::size_t position_count = first_position[f + 1] - first_position[f];
    const std::size_t call_count = first_call[f + 1] - first_call[f];
    return {functions[f],
            events,
            derived_events,
            has_addresses,
            std::span(positions).subspan(first_position[f], position_count),
            position_costs.rows(first_position[f], position_count),
            std::span(calls).subspan(first_call[f], call_count),
            call_costs.rows(first_call[f], call_count)};
  }
};

}  // namespace detail

class call_graph {
 public:
  /// Yields one record for each function that has costs or calls. It keeps the data alive.
  class reader {
   public:
    explicit reader(const call_graph& from) noexcept : storage_(from.storage_) {}

    result<const call_record*> next() noexcept {
      while (next_ < storage_->functions.size()) {
        record_ = storage_->record(next_++);
        if (!record_.positions.empty() || !record_.calls.empty()) return &record_;
      }
      return nullptr;
    }

   private:
    std::shared_ptr<const detail::call_graph_storage> storage_;
    std::size_t next_ = 0;
    call_record record_;
  };

  call_graph() : storage_(std::make_shared<const detail::call_graph_storage>()) {}
  explicit call_graph(std::shared_ptr<const detail::call_graph_storage> storage) noexcept
      : storage_(std::move(storage)) {}

  /// The measured events, in the order in which the inputs first named them.
  std::span<const call_event> events() const noexcept { return storage_->events; }
  std::span<const call_event> derived_events() const noexcept { return storage_->derived_events; }

  /// Sorted by name, then file, then object.
  std::span<const call_symbol> functions() const noexcept { return storage_->functions; }
  /// Sorted by caller, then callee.
  std::span<const call_arc> arcs() const noexcept { return storage_->arcs; }

  /// What a function itself cost, for each of events().
  std::span<const std::uint64_t> self_costs(std::size_t function) const noexcept {
    return storage_->function_costs.row(function);
  }
  /// What the calls of an arc cost, with all below them, for each of events().
  std::span<const std::uint64_t> arc_costs(std::size_t arc) const noexcept { return storage_->arc_costs.row(arc); }

  bool empty() const noexcept { return functions().empty(); }
  reader read() const noexcept { return reader(*this); }

 private:
  std::shared_ptr<const detail::call_graph_storage> storage_;
};

}  // namespace covkit
