// What the reports of call-graph coverage share: numbers, titles and names.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <covkit/calls/caveats.hpp>
#include <covkit/model/call_report_options.hpp>

namespace covkit::detail::calls {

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

}  // namespace covkit::detail::calls
