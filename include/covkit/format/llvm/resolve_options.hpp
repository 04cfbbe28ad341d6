// What the readers that join coverage mappings with a profile take besides those two.
#pragma once

#include <covkit/core/diagnostics.hpp>

namespace covkit::llvm {

struct resolve_options {
  /// Hears of "stale-profile", "negative-count", "saturated" and "broken-decision".
  warning_handler on_warning = {};
  covkit::limits limits = {};
};

}  // namespace covkit::llvm
