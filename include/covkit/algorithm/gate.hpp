// Gates: what a coverage or a change must meet, and the verdict on it, as values.
//
// A gate passes only on evidence. Where the data cannot describe the code, the verdict has doubts and does not pass.
// A verdict owns its data.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/findings.hpp>
#include <covkit/algorithm/summary.hpp>

namespace covkit {

enum class gate_kind : std::uint8_t {
  rate,          ///< The rate of `points` meets `limit`. With a patch, that of the changed points.
  no_loss,       ///< No point of any kind that ran in the base is uncovered. It needs a base.
  all_measured,  ///< No changed file is unmeasured. It needs a patch.
  file_rate,     ///< As `rate`, in each file that has such points.
  drop,          ///< The rate of all `points` is at most `limit` percentage points below the base's. It needs a base.
};

struct gate {
  gate_kind kind = gate_kind::rate;
  std::optional<threshold> limit = {};
  point_kind points = point_kind::lines;
  /// The name of the component whose files it looks at. Empty for all files.
  std::string component = {};
};

struct failed_gate {
  gate rule = {};
  /// What the gate looked at, and how much of it is good: the points that ran or still run, or the good files.
  tally figure = {};
  /// The names of the files that fall short, the worst first.
  std::vector<std::string> files = {};
  /// One line, such as "6 of 8 changed lines ran: 75.00% is below the required 90%; worst: a.c (2 missed)".
  std::string message = {};
};

struct verdict {
  /// In the order of the gates.
  std::vector<failed_gate> failures = {};
  /// Why the data cannot be judged. If there are any, no gate was checked.
  std::vector<warning> doubts = {};
  /// What a pass would otherwise hide, such as "the change touches no measured line".
  std::vector<std::string> remarks = {};

  bool passed() const noexcept { return failures.empty() && doubts.empty(); }
};

/// Checks all gates. One that has nothing to go by is an error: a rate of points that were not measured, or a loss
/// without a base. A change that touches no measured point meets any rate, if the coverage has such points
/// elsewhere: see change_options::whole.
COVKIT_API result<verdict> judge(const findings& found, std::span<const gate> gates);

/// Whether a warning of this kind keeps one of these gates from judging.
COVKIT_API bool blinds(std::string_view kind, std::span<const gate> gates);

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/gate_body.hpp>
#endif
