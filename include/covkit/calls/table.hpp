// Call-graph coverage and reach as a table for people, and as TSV.
//
// Output is UTF-8 where the names are. Control bytes in a name appear as \xNN, so it stays in its cell.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/calls/detail/text.hpp>
#include <covkit/core/detail/output_buffer.hpp>

namespace covkit {
namespace detail::calls {

/// Draws histograms as bars, on one axis of distance for all rows.
class bar_chart {
 public:
  explicit bar_chart(std::span<const call_share> rows) {
    for (const call_share& row : rows) farthest_ = std::max(farthest_, std::min(row.max_distance, last_bucket));
    per_cell_ = (farthest_ + most_cells - 1) / most_cells;
  }

  std::size_t width() const noexcept { return (farthest_ + per_cell_ - 1) / per_cell_; }

  /// "1       12", as wide as the bars.
  std::string axis() const {
    const std::string end = concat(farthest_, farthest_ == last_bucket ? "+" : "");
    return '1' + std::string(width() - 1 - end.size(), ' ') + end;
  }

  std::string bars(const call_share& row) const {
    static constexpr std::array<std::string_view, 9> heights{
        "\xC2\xB7",     "\xE2\x96\x81", "\xE2\x96\x82", "\xE2\x96\x83", "\xE2\x96\x84",
        "\xE2\x96\x85", "\xE2\x96\x86", "\xE2\x96\x87", "\xE2\x96\x88"};  // A dot, then U+2581 to U+2588.
    const distance_histogram shares = row.inclusive_histogram();
    std::array<double, most_cells> cells{};
    for (std::size_t d = 1; d <= farthest_; ++d) cells[(d - 1) / per_cell_] += shares[d];
    const double fullest = *std::max_element(cells.begin(), cells.end());
    std::string text;
    for (std::size_t i = 0; i < width(); ++i) {
      text += heights[cells[i] == 0 ? 0 : static_cast<std::size_t>(std::ceil(8 * (cells[i] / fullest)))];
    }
    return text;
  }

 private:
  static constexpr std::size_t most_cells = 20;

  std::size_t farthest_ = 8;
  std::size_t per_cell_ = 1;
};

using number_cells = std::array<std::string, 6>;

inline number_cells cells_of(const call_share& row) {
  const bool integral = std::abs(row.calls - std::round(row.calls)) < 1e-6 || row.calls >= 1000;
  return {
      percent(row.inclusive),
      percent(row.self),
      integral ? whole(row.calls) : decimal(row.calls, std::chars_format::fixed, 2),
      row.min_distance == row.max_distance ? concat(row.min_distance) : concat(row.min_distance, '-', row.max_distance),
      concat(row.median),
      concat(row.mode)};
}

inline void put_rows(output_buffer& out, const call_coverage& result, std::span<const call_share> rows) {
  std::vector<number_cells> table{{"inclusive", "self", "calls", "distance", "median", "mode"}};
  for (const call_share& row : rows) table.push_back(cells_of(row));
  std::array<std::size_t, std::tuple_size_v<number_cells>> widths{};
  for (const number_cells& cells : table) {
    for (std::size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  }
  const auto put_cells = [&](const number_cells& cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (i == 1 && result.direction() == call_direction::callers) continue;  // Callers have no self share.
      out << std::string(widths[i] - cells[i].size(), ' ') << cells[i] << "  ";
    }
  };
  const bar_chart chart(rows);
  put_cells(table.front());
  out << chart.axis() << "  function\n";
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const call_node& node = result.flow().nodes()[rows[i].node];
    put_cells(table[i + 1]);
    out << chart.bars(rows[i]) << "  " << label(result.flow(), rows[i].node);
    if (node.cycle) out << "  in " << label(result.flow(), *node.cycle);
    out << (node.calls_itself ? "  (calls itself)\n" : "\n");
  }
}

inline void put_heading(output_buffer& out, std::string_view heading, const std::vector<std::string>& notes) {
  out << heading << '\n';
  for (const std::string& note : notes) out << note << '\n';
  out << '\n';
}

inline void put_rest(output_buffer& out, std::size_t shown, std::size_t all) {
  if (all == 0) out << "No function.\n";
  if (shown < all) out << "and " << all - shown << " more\n";
}

}  // namespace detail::calls

namespace text {

inline result<void> write(const call_coverage& shares, output_ref to, const call_report_options& options = {}) {
  detail::output_buffer out(to);
  detail::calls::put_heading(out, detail::calls::title(shares), caveats(shares));
  const auto rows = detail::calls::top(shares.rows(), options);
  if (!rows.empty()) detail::calls::put_rows(out, shares, rows);
  detail::calls::put_rest(out, rows.size(), shares.rows().size());
  return out.flush();
}

inline result<void> write(const call_reach& reach, output_ref to, const call_report_options& options = {}) {
  detail::output_buffer out(to);
  detail::calls::put_heading(out, detail::calls::title(reach), caveats(reach));
  const auto origins = detail::calls::top(reach.origins(), options);
  for (const call_reach::origin& origin : origins) {
    for (const std::size_t node : reach.chain(origin)) {
      out << (node == origin.node ? "" : " -> ") << detail::calls::label(reach.flow(), node);
    }
    out << '\n';
  }
  detail::calls::put_rest(out, origins.size(), reach.origins().size());
  return out.flush();
}

}  // namespace text

namespace tsv {

inline result<void> write(const call_coverage& shares, output_ref to, const call_report_options& options = {}) {
  detail::output_buffer out(to);
  out << "function\tinclusive\tself\tcalls\tmin_distance\tmax_distance\tmedian\tmode\n";
  for (const call_share& row : detail::calls::top(shares.rows(), options)) {
    out << detail::tsv_cell(shares.flow().nodes()[row.node].symbol.name);
    for (const double value : {row.inclusive, row.self, row.calls}) out << '\t' << detail::calls::precise(value);
    for (const std::size_t steps : {row.min_distance, row.max_distance, row.median, row.mode}) out << '\t' << steps;
    out << '\n';
  }
  return out.flush();
}

inline result<void> write(const call_reach& reach, output_ref to, const call_report_options& options = {}) {
  detail::output_buffer out(to);
  const auto name = [&](std::size_t node) { return detail::tsv_cell(reach.flow().nodes()[node].symbol.name); };
  out << "function\tdistance\tchain\n";
  for (const call_reach::origin& origin : detail::calls::top(reach.origins(), options)) {
    out << name(origin.node) << '\t' << origin.distance;
    for (const std::size_t node : reach.chain(origin)) out << (node == origin.node ? "\t" : " -> ") << name(node);
    out << '\n';
  }
  return out.flush();
}

}  // namespace tsv
}  // namespace covkit
