// What the reports of call-graph coverage share: numbers, and the limits that every result states.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/call_coverage.hpp>
#include <covkit/algorithm/call_reach.hpp>
#include <covkit/core/detail/text.hpp>

namespace covkit {

struct call_report_options {
  /// The most rows to show, from the top. 0 for all.
  std::size_t limit = 0;
};

/// What a reader must know so as not to misread the result, a sentence each. Every report but TSV includes them.
inline std::vector<std::string> caveats(const call_coverage& result) {
  std::vector<std::string> notes{
      "Shares are proportional estimates: a function is taken to behave alike for all its callers, so reach is an "
      "upper bound."};
  const std::span<const call_node> nodes = result.flow().nodes();
  const call_node& root = nodes[result.root()];
  if (root.cycle) {
    notes.push_back(detail::concat(
        "The root is a member of a cycle, and the other members are left out; for all of it, use the root ",
        detail::printable(nodes[*root.cycle].symbol.name), '.'));
  }
  if (root.inclusive_cost == 0)
    notes.emplace_back("The root has no cost in this event, so there is nothing to share out.");
  return notes;
}

inline std::vector<std::string> caveats(const call_reach& /*result*/) {
  return {"Reach is an upper bound: each call of a chain happened, but perhaps never together with the others."};
}

namespace detail::calls {

inline std::string decimal(double value, std::chars_format format, int precision) {
  char digits[320];  // The largest double, written in full.
  return {digits, std::to_chars(digits, digits + sizeof digits, value, format, precision).ptr};
}

inline std::string precise(double value) { return decimal(value, std::chars_format::general, 12); }
inline std::string whole(double value) { return decimal(value, std::chars_format::fixed, 0); }

/// Only nothing shows as 0.
inline std::string percent(double share) {
  return share > 0 && share < 0.00005 ? "<0.01%" : decimal(100 * share, std::chars_format::fixed, 2) + '%';
}

template <class Row>
std::span<const Row> top(std::span<const Row> rows, const call_report_options& options) noexcept {
  return options.limit == 0 ? rows : rows.first(std::min(rows.size(), options.limit));
}

inline std::string title(const call_coverage& result) {
  const call_node& root = result.flow().nodes()[result.root()];
  const bool called = result.direction() == call_direction::called;
  return concat(called ? "Where the cost of " : "On whose behalf ", printable(root.symbol.name),
                called ? " goes (" : " runs (", whole(root.inclusive_cost), ' ', printable(result.flow().event()), ')');
}

inline std::string title(const call_reach& result) {
  return printable(concat("Functions matching ", result.pattern(), " that reach ", result.target()));
}

/// A name for people: with its place, if another function has the same.
inline std::string label(const call_flow& flow, std::size_t node) {
  const std::span<const call_symbol> functions = flow.graph().functions();
  const call_symbol& symbol = flow.nodes()[node].symbol;
  const auto same = [&](std::size_t other) { return other < functions.size() && functions[other].name == symbol.name; };
  if (!same(node - 1) && !same(node + 1)) return printable(symbol.name);
  return printable(
      concat(symbol.name, " [", or_unknown(symbol.file.empty() ? base_name(symbol.object) : symbol.file), ']'));
}

}  // namespace detail::calls
}  // namespace covkit
