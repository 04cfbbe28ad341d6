// What went wrong while functions were paired with a profile, and the warnings for it.
//
// Findings carry their place among the functions, so the warnings are the same however the work was shared.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/text.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/model/detail/conflicts.hpp>

namespace covkit::detail::covmap {

/// Borrows from the mappings.
struct noted_function {
  std::uint64_t place = 0;
  std::string_view name = {};
  std::string_view binary = {};
};

struct match_findings {
  std::vector<noted_function> stale = {};
  std::vector<noted_function> with_broken_decisions = {};
  /// The file of a function whose counters from several programs add up to more than a count holds.
  std::string_view saturated = {};
};

inline void absorb(match_findings& into, const match_findings& other) {
  into.stale.insert(into.stale.end(), other.stale.begin(), other.stale.end());
  auto& broken = into.with_broken_decisions;
  broken.insert(broken.end(), other.with_broken_decisions.begin(), other.with_broken_decisions.end());
  if (into.saturated.empty()) into.saturated = other.saturated;
}

/// "PROBLEM 7 functions: a, b, c, d, e and 2 more; ADVICE"
inline void warn_of_functions(const warning_handler& on_warning, std::string_view kind, std::string_view problem,
                              std::vector<noted_function> functions, std::string_view advice) {
  constexpr std::size_t most_names = 5;
  if (functions.empty()) return;
  std::sort(functions.begin(), functions.end(), [](const auto& a, const auto& b) { return a.place < b.place; });
  const auto same = [](const auto& a, const auto& b) { return a.place == b.place; };
  functions.erase(std::unique(functions.begin(), functions.end(), same), functions.end());
  std::string message = concat(problem, ' ', counted(functions.size(), "function"));
  for (std::size_t i = 0; i < std::min(functions.size(), most_names); ++i) {
    message += concat(i == 0 ? ": " : ", ", printable(functions[i].name));
  }
  if (functions.size() > most_names) message += concat(" and ", functions.size() - most_names, " more");
  warn(on_warning, kind, concat(message, "; ", advice), {std::string(functions.front().binary)});
}

inline void report(const match_findings& findings, const warning_handler& on_warning) {
  warn_of_functions(on_warning, warning_kind::stale_profile,
                    "the profile is from another build, which loses the counts of", findings.stale,
                    "delete the old profiles and rerun the tests, of every binary given");
  warn_of_functions(on_warning, warning_kind::broken_decision,
                    "the conditions of an MC/DC decision do not fit together in", findings.with_broken_decisions,
                    "such decisions are left out");
  if (!findings.saturated.empty()) warn_saturated(on_warning, findings.saturated);
}

}  // namespace covkit::detail::covmap
