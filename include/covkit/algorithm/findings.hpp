// What one run found: all that gates judge and that outputs are written from.
//
// It owns its data. examine() in load/change.hpp makes one from files, and `findings{data}` from a coverage.
#pragma once

#include <optional>
#include <vector>

#include <covkit/algorithm/comparison.hpp>

namespace covkit {

struct findings {
  /// For the data formats, such as tracefiles. Of a change, only its lines.
  coverage data = {};
  /// For reports and gates. If it is missing, they compare `data` with nothing.
  std::optional<comparison> compared = {};
  /// For reports that show whole files, if `compared` lacks the unchanged lines.
  std::optional<comparison> in_context = {};
  /// What was noticed on the way. Some kinds keep a gate from judging.
  std::vector<warning> warnings = {};
};

}  // namespace covkit
