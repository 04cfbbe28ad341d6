// What the readers that join coverage mappings with a profile take besides those two.
#pragma once

#include <covkit/core/diagnostics.hpp>

namespace covkit::llvm {

struct resolve_options {
  /// Hears of warning_kind::stale_profile, warning_kind::negative_count, warning_kind::saturated and
  /// warning_kind::broken_decision.
  warning_handler on_warning = {};
  covkit::limits limits = {};
};

}  // namespace covkit::llvm
