// The definitions for gate.hpp: which files a gate looks at, and whether the data lets it judge.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/gate_checks.hpp>
#include <covkit/algorithm/gate.hpp>

namespace covkit {
namespace detail::gates {

inline compared_component all_files(const comparison& data) {
  compared_component all{.counts = data.counts(), .base_totals = data.base_totals(), .kinds = data.kinds()};
  for (std::size_t i = 0; i < data.files().size(); ++i) all.files.push_back(i);
  for (std::size_t i = 0; i < data.changed_files().size(); ++i) all.changed_files.push_back(i);
  return all;
}

inline outcome check(const comparison& data, const gate& rule) {
  if (rule.component.empty()) return checker(data, all_files(data), rule).run();
  const auto part = std::find_if(data.components().begin(), data.components().end(),
                                 [&](const compared_component& each) { return each.name == rule.component; });
  const std::string start = concat("component ", rule.component, ": ");
  if (part == data.components().end()) return error{error_code::argument, start + "there is none of this name"};
  if (part->kinds.empty()) return error{error_code::no_data, start + "no measured file belongs to it"};
  outcome checked = checker(data, *part, rule).run();
  if (!checked) return error{checked.error().code, start + checked.error().message};
  if (*checked) (*checked)->message.insert(0, start);
  return checked;
}

/// After these, code may be missing from a rate, or have the counts of other code.
inline constexpr std::string_view blinding_kinds[] = {warning_kind::wrong_root,    warning_kind::unpaired_file,
                                                      warning_kind::binary_change, warning_kind::stale_coverage,
                                                      warning_kind::stale_profile, warning_kind::counts_without_binary,
                                                      warning_kind::empty_folder,  warning_kind::ambiguous_start};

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
  const auto names_unmeasured = [](const failed_gate& failure) {
    return failure.rule.kind == gate_kind::all_measured && failure.rule.component.empty();
  };
  const std::optional<failed_gate> unmeasured = *check(data, {gate_kind::all_measured});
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
    const bool needs_base = rule.kind == gate_kind::no_loss || rule.kind == gate_kind::drop;
    return blinds_all || (needs_base && kind == warning_kind::no_common_base);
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
