// The definitions for gate.hpp. Each kind of gate is one function that gives a failure or nothing.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <covkit/algorithm/gate.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/model/detail/point_kinds.hpp>

namespace covkit {
namespace detail::gates {

using outcome = result<std::optional<failed_gate>>;

/// A failure with the sum of `figure_of` over the files, and the names of those that miss anything.
template <class Figure>
failed_gate measure(const comparison& data, const gate& rule, const Figure& figure_of) {
  failed_gate found{rule};
  std::vector<std::pair<std::uint64_t, const compared_file*>> short_of;
  for (const compared_file& file : data.files()) {
    const tally figure = figure_of(file.counts);
    found.figure += figure;
    if (figure.missed() != 0) short_of.emplace_back(figure.missed(), &file);
  }
  sort_stably(short_of.begin(), short_of.end(), [](const auto& a, const auto& b) { return a.first > b.first; });
  for (const auto& each : short_of) found.files.push_back(each.second->name);
  return found;
}

inline error no_rate(const comparison& data, std::string_view point) {
  if (!data.files().empty() && data.files().front().now.executed_only) {
    return {error_code::no_data,
            "a Callgrind profile does not know the lines that never ran, so it has no rate to check; merge it with a "
            "zero baseline"};
  }
  return {error_code::no_data, concat("no measured ", point, " is left, so there is no rate to check")};
}

template <class Kind>
outcome check_rate_of(const comparison& data, const gate& rule) {
  failed_gate found = measure(data, rule, [&](const category_totals& counts) {
    return data.has_patch() ? Kind::of(counts).changed() : Kind::of(counts).now();
  });
  const tally figure = found.figure;
  if (figure.found == 0 && !data.has_patch()) return no_rate(data, Kind::singular);
  if (rule.limit->is_met_by(figure)) return std::nullopt;
  // Cut and not rounded, so that the figure shown is below the threshold too.
  found.message =
      concat(figure.hit, " of ", figure.found, data.has_patch() ? " changed " : " ", Kind::plural,
             " ran: ", percent_text(percent_digits(figure, 2)), "% is below the required ", rule.limit->text(), '%');
  return found;
}

inline outcome check_rate(const comparison& data, const gate& rule) {
  if (!rule.limit) return error{error_code::argument, "a gate on a rate needs a threshold"};
  outcome checked = std::nullopt;
  for_each_kind([&]<class Kind>(Kind) {
    if (Kind::id == rule.points) checked = check_rate_of<Kind>(data, rule);
  });
  return checked;
}

inline outcome check_losses(const comparison& data, const gate& rule) {
  if (!data.has_base()) return error{error_code::argument, "a gate on losses needs a base"};
  failed_gate found = measure(data, rule, [](const category_totals& counts) {
    tally ran_before;
    for_each_kind([&](auto kind) {
      const std::uint64_t kept = kind.of(counts)[category::still_covered];
      ran_before += {kept + kind.of(counts)[category::lost], kept};
    });
    return ran_before;
  });
  if (found.figure.missed() == 0) return std::nullopt;
  std::string losses;
  for_each_kind([&](auto kind) {
    const std::uint64_t lost = kind.of(data.counts())[category::lost];
    if (lost != 0) losses += concat(losses.empty() ? "" : ", ", kind.plural, ": ", lost);
  });
  found.message = "coverage was lost (" + losses + ")";
  return found;
}

inline outcome check(const comparison& data, const gate& rule) {
  switch (rule.kind) {
    case gate_kind::rate: return check_rate(data, rule);
    case gate_kind::no_loss: return check_losses(data, rule);
  }
  return error{error_code::argument, "unknown kind of gate"};
}

}  // namespace detail::gates

COVKIT_API bool blinds(std::string_view kind, std::span<const gate> gates) {
  return std::any_of(gates.begin(), gates.end(), [&](const gate& rule) {
    return kind == warning_kind::wrong_root ||
           (kind == warning_kind::no_common_base && rule.kind == gate_kind::no_loss);
  });
}

COVKIT_API result<verdict> judge(const findings& found, std::span<const gate> gates) {
  verdict reached;
  for (const warning& note : found.warnings) {
    if (blinds(note.kind, gates)) reached.doubts.push_back(note);
  }
  if (!reached.doubts.empty() || (gates.empty() && !found.compared)) return reached;

  const comparison alone = found.compared ? comparison() : comparison(found.data);
  const comparison& data = found.compared ? *found.compared : alone;
  for (const gate& rule : gates) {
    COVKIT_ASSIGN(std::optional<failed_gate> failure, detail::gates::check(data, rule));
    if (failure) reached.failures.push_back(std::move(*failure));
  }
  if (data.has_patch() && data.counts().lines.changed().found == 0) {
    reached.remarks.emplace_back("the change touches no measured line");
  }
  return reached;
}

}  // namespace covkit
