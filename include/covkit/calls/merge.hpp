// Adds up the records of any number of call profiles into one call_graph.
//
// Events are matched by name; one that a profile lacks costs 0 there. Memory follows the result,
// not the inputs. A put() that fails adds nothing.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <covkit/calls/detail/sums.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/model/call_graph.hpp>

namespace covkit {

struct call_merge_options {
  /// Keep one sum for each function and arc, and no lines or addresses. That is all that the
  /// analyses need, and much faster.
  bool drop_positions = false;
  warning_handler on_warning = {};
};

namespace detail::calls {

/// Adds the event to its list, measured or derived, unless it is there already.
inline result<void> learn_event(const call_event& event, std::vector<call_event>& same_kind,
                                const std::vector<call_event>& other_kind) {
  const std::size_t at = find_event(same_kind, event.name);
  if (find_event(other_kind, event.name) < other_kind.size() ||
      (at < same_kind.size() && same_kind[at].formula != event.formula)) {
    return error{error_code::mismatch,
                 concat("the event ", excerpt(event.name), " has two definitions, so these profiles do not add up")};
  }
  if (at < same_kind.size()) {
    if (same_kind[at].description.empty()) same_kind[at].description = event.description;
    return {};
  }
  if (same_kind.size() + other_kind.size() >= most_call_events) {
    return error{error_code::unsupported, concat("the profiles have more than ", most_call_events, " events")};
  }
  same_kind.push_back(event);
  return {};
}

}  // namespace detail::calls

class call_merger {
 public:
  explicit call_merger(call_merge_options options = {}) : options_(std::move(options)) {}
  call_merger(call_merger&&) = default;
  call_merger& operator=(call_merger&&) = default;

  result<void> put(const call_record& record) {
    assert(record.self_costs.size() == record.positions.size() * record.events.size());
    assert(record.call_costs.size() == record.calls.size() * record.events.size());
    if (!same(record.events, last_events_) || !same(record.derived_events, last_derived_)) {
      COVKIT_TRY(match_events(record));
    }
    sums_.graph->has_addresses |= record.has_addresses && !options_.drop_positions;
    const detail::cost_site whole{.function = sums_.function(record.function),
                                  .file = sums_.file(record.function.file)};
    add_self_costs(record, whole);
    add_calls(record, whole);
    return {};
  }

  result<void> finish() noexcept { return {}; }

  /// Hands over the sum, and starts again from nothing.
  call_graph take() {
    detail::calls::call_sums sums = std::exchange(sums_, {});
    last_events_.clear();
    last_derived_.clear();
    columns_.clear();
    detail::calls::graph_sorter(sums).run();
    if (sums.saturated)
      detail::warn(options_.on_warning, warning_kind::saturated, "a cost passes 2^64-1, and stops there");
    return call_graph(std::move(sums.graph));
  }

 private:
  static bool same(std::span<const call_event> a, std::span<const call_event> b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

  result<void> match_events(const call_record& record) {
    std::vector<call_event> measured = sums_.graph->events;
    std::vector<call_event> derived = sums_.graph->derived_events;
    for (const call_event& event : record.events) COVKIT_TRY(detail::calls::learn_event(event, measured, derived));
    for (const call_event& event : record.derived_events) {
      COVKIT_TRY(detail::calls::learn_event(event, derived, measured));
    }
    columns_.clear();
    for (const call_event& event : record.events) columns_.push_back(detail::find_event(measured, event.name));
    sums_.self.costs.widen(measured.size());
    sums_.calls.costs.widen(measured.size());
    sums_.graph->events = std::move(measured);
    sums_.graph->derived_events = std::move(derived);
    last_events_.assign(record.events.begin(), record.events.end());
    last_derived_.assign(record.derived_events.begin(), record.derived_events.end());
    return {};
  }

  // `whole` is the function with no position in it.
  detail::cost_site key_of(const call_record& record, detail::cost_site whole, const code_position& at) {
    if (options_.drop_positions) return whole;
    if (at.file != record.function.file) whole.file = sums_.file(at.file);
    whole.line = at.line;
    whole.address = at.address;
    return whole;
  }

  // `rows` is any number of the record's rows.
  void add_rows(std::span<std::uint64_t> into, std::span<const std::uint64_t> rows) noexcept {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      sums_.saturated |= detail::add_column(into[columns_[i]], rows, i, columns_.size());
    }
  }

  void add_self_costs(const call_record& record, const detail::cost_site& whole) {
    const std::size_t width = columns_.size();
    const std::size_t together = options_.drop_positions ? record.positions.size() : 1;
    for (std::size_t i = 0; i < record.positions.size(); i += together) {
      const std::size_t row = sums_.self.row(key_of(record, whole, record.positions[i]));
      add_rows(sums_.self.costs.row(row), record.self_costs.subspan(i * width, together * width));
    }
  }

  void add_calls(const call_record& record, const detail::cost_site& whole) {
    for (std::size_t i = 0; i < record.calls.size(); ++i) {
      const call_site& site = record.calls[i];
      detail::cost_site key = key_of(record, whole, site.from);
      key.callee = sums_.function(site.callee);
      const std::size_t row = sums_.calls.row(key);
      add_rows(sums_.calls.costs.row(row), record.call_costs.subspan(i * columns_.size(), columns_.size()));
      if (row == sums_.facts.size()) sums_.facts.emplace_back();
      detail::call_facts& facts = sums_.facts[row];
      sums_.saturated |= detail::add_count(facts.count, site.count);
      if (options_.drop_positions) continue;
      facts.target_line = detail::calls::lowest_known(facts.target_line, site.target_line);
      facts.target_address = detail::calls::lowest_known(facts.target_address, site.target_address);
    }
  }

  call_merge_options options_;
  detail::calls::call_sums sums_;
  // The events of the last record, and the column of the sums for each of its columns.
  std::vector<call_event> last_events_;
  std::vector<call_event> last_derived_;
  std::vector<std::size_t> columns_;
};

}  // namespace covkit
