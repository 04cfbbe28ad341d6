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

inline bool is_profile(const comparison& data) {
  return std::any_of(data.files().begin(), data.files().end(),
                     [](const compared_file& file) { return file.now.executed_only; });
}

inline error no_rate(const comparison& data, std::string_view point) {
  if (is_profile(data)) {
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
  if (figure.found == 0 && (!data.has_patch() || is_profile(data))) return no_rate(data, Kind::singular);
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

/// "a.c, b.c and 3 more"
inline std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t most = 20;
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) text += (i == 0 ? "" : ", ") + names[i];
  return names.size() > most ? concat(text, " and ", names.size() - most, " more") : text;
}

inline outcome check_measured(const comparison& data, const gate& rule) {
  if (!data.has_patch()) return error{error_code::argument, "a gate on unmeasured files needs a patch"};
  failed_gate found{rule};
  for (const changed_file& file : data.changed_files()) {
    if (file.status == change_status::measured) found.figure += {1, 1};
    if (file.status == change_status::unmeasured) found.files.push_back(file.name);
  }
  if (found.files.empty()) return std::nullopt;
  found.figure.found += found.files.size();
  found.message = concat(counted(found.files.size(), "changed file"), found.files.size() == 1 ? " is" : " are",
                         " unmeasured: ", listed(found.files));
  return found;
}

inline outcome check(const comparison& data, const gate& rule) {
  switch (rule.kind) {
    case gate_kind::rate: return check_rate(data, rule);
    case gate_kind::no_loss: return check_losses(data, rule);
    case gate_kind::all_measured: return check_measured(data, rule);
  }
  return error{error_code::argument, "unknown kind of gate"};
}

/// After these, code may be missing from a rate, or have the counts of other code.
inline constexpr std::string_view blinding_kinds[] = {warning_kind::wrong_root,    warning_kind::unpaired_file,
                                                      warning_kind::binary_change, warning_kind::stale_coverage,
                                                      warning_kind::stale_profile, warning_kind::counts_without_binary,
                                                      warning_kind::empty_folder};

inline std::vector<warning> find_doubts(const findings& found, const comparison& data, std::span<const gate> gates) {
  std::vector<warning> doubts;
  for (const warning& note : found.warnings) {
    if (blinds(note.kind, gates)) doubts.push_back(note);
  }
  if (gates.empty() || !doubts.empty()) return doubts;
  // These do no harm as long as every changed file has data.
  const auto mishap = std::find_if(found.warnings.begin(), found.warnings.end(), [](const warning& note) {
    return note.kind == warning_kind::skipped || note.kind == warning_kind::ambiguous_source;
  });
  for (const changed_file& file : data.changed_files()) {
    // A caller of compare() need not have kept its warnings.
    if (!file.doubt.empty()) return {{file.doubt, file.reason}};
    if (file.status == change_status::unmeasured && mishap != found.warnings.end()) {
      return {{mishap->kind, concat(file.reason, ", perhaps because of this: ", to_string(*mishap))}};
    }
  }
  return {};
}

/// What the rate of a change leaves out, unless a failure says so already.
inline void add_remarks(const comparison& data, verdict& reached) {
  const auto names_unmeasured = [](const failed_gate& failure) { return failure.rule.kind == gate_kind::all_measured; };
  const std::optional<failed_gate> unmeasured = *check_measured(data, {gate_kind::all_measured});
  if (unmeasured && std::none_of(reached.failures.begin(), reached.failures.end(), names_unmeasured)) {
    reached.remarks.push_back(unmeasured->message);
  }
  std::vector<std::string> places;
  for (const changed_file& file : data.changed_files()) {
    if (file.status != change_status::measured || file.without_data.empty()) continue;
    places.push_back(concat(file.name, ':', file.without_data.front().first));
  }
  if (!places.empty())
    reached.remarks.push_back("changed functions have no data, and are in no rate: " + listed(places));
  if (!unmeasured && places.empty() && reached.doubts.empty() && data.counts().lines.changed().found == 0) {
    reached.remarks.emplace_back("the change touches no measured line");
  }
}

}  // namespace detail::gates

COVKIT_API bool blinds(std::string_view kind, std::span<const gate> gates) {
  const auto& kinds = detail::gates::blinding_kinds;
  const bool blinds_all = std::find(std::begin(kinds), std::end(kinds), kind) != std::end(kinds);
  return std::any_of(gates.begin(), gates.end(), [&](const gate& rule) {
    return blinds_all || (kind == warning_kind::no_common_base && rule.kind == gate_kind::no_loss);
  });
}

COVKIT_API result<verdict> judge(const findings& found, std::span<const gate> gates) {
  const comparison alone = found.compared || gates.empty() ? comparison() : comparison(found.data);
  const comparison& data = found.compared ? *found.compared : alone;
  verdict reached{.doubts = detail::gates::find_doubts(found, data, gates)};
  for (const gate& rule : reached.doubts.empty() ? gates : std::span<const gate>()) {
    COVKIT_ASSIGN(std::optional<failed_gate> failure, detail::gates::check(data, rule));
    if (failure) reached.failures.push_back(std::move(*failure));
  }
  if (data.has_patch()) detail::gates::add_remarks(data, reached);
  return reached;
}

}  // namespace covkit
