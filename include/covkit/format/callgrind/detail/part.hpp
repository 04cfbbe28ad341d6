// Tells whether a part of a Callgrind profile is whole. The format has no end mark, so this goes
// by the "totals:" checksum and by what each producer is known to write last.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <covkit/core/detail/text.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/model/call_record.hpp>
#include <covkit/model/detail/cost_table.hpp>

namespace covkit::detail::callgrind {

enum class producer : std::uint8_t { unnamed, other, callgrind, cachegrind, xdebug };

constexpr producer producer_named(std::string_view creator) noexcept {
  if (creator.starts_with("callgrind-") || creator.starts_with("covkit")) return producer::callgrind;
  return creator.starts_with("xdebug") ? producer::xdebug : producer::other;
}

struct part_state {
  bool has_events = false;
  bool has_body = false;
  bool has_summary = false;
  std::vector<std::uint64_t> sums;
  /// As the file states them, and where. The line is 0 if it does not.
  std::vector<std::uint64_t> totals;
  std::uint64_t totals_line = 0;

  /// Whether a header line belongs to the next part. Valgrind writes parts with no body.
  bool is_over() const noexcept { return has_body || (has_events && totals_line != 0); }

  void add(const call_record& record) {
    const std::size_t width = record.events.size();
    sums.resize(width);
    for (std::size_t column = 0; column < width; ++column) add_column(sums[column], record.self_costs, column, width);
  }

  /// `end` is where the part stops.
  result<void> check(producer source, std::span<const call_event> events, const location& end,
                     const warning_handler& on_warning) const {
    if (source == producer::callgrind && totals_line == 0) return cut_before("totals:", end);
    if (source == producer::cachegrind && !has_summary && totals_line == 0) return cut_before("summary:", end);
    if (source == producer::xdebug && !has_summary) {
      warn(on_warning, warning_kind::unfinished_profile,
           "Xdebug wrote no \"summary:\", so calls that had not returned are missing", end);
    }
    for (std::size_t i = 0; i < totals.size() && i < events.size(); ++i) {
      const std::uint64_t sum = i < sums.size() ? sums[i] : 0;
      if (totals[i] == sum) continue;
      return error{error_code::malformed,
                   concat("\"totals:\" gives ", totals[i], " for ", printable(events[i].name),
                          ", but the costs of this part add up to ", sum, "; lines were lost or changed"),
                   {end.file, totals_line}};
    }
    return {};
  }

 private:
  static error cut_before(std::string_view last_line, const location& end) {
    return {error_code::truncated,
            concat("truncated: the part stops before its \"", last_line, "\" line; was the profiler killed?"), end};
  }
};

}  // namespace covkit::detail::callgrind
