// The options of llvm::resolver, and of the readers that join coverage mappings with one profile.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/executor.hpp>
#include <covkit/model/file_view.hpp>

namespace covkit::llvm {

struct resolve_options {
  /// Hears of warning_kind::stale_profile, warning_kind::negative_count, warning_kind::saturated and
  /// warning_kind::broken_decision.
  warning_handler on_warning = {};
  covkit::limits limits = {};
  /// False spares a coverage_reader the work of finding regions, for which a tracefile has no record.
  bool regions = true;
};

/// The members mean what those of load_options do.
struct resolver_options {
  /// The side of a HIP program to keep.
  covkit::side side = covkit::side::both;
  /// The GPU architectures, or the slices of universal files, to keep: "gfx90a", "arm64". None means all.
  std::vector<std::string> architectures = {};
  bool drop_uncollected = false;
  bool count_drains_once = false;

  /// 0 is one per processor. Small questions use one thread anyway.
  std::size_t threads = 0;
  covkit::executor executor = {};
  covkit::limits limits = {};
  /// Called on the thread that asks. The resolver keeps it, and so do its measurements and readers.
  warning_handler on_warning = {};
  /// False spares the work of finding regions.
  bool regions = true;
};

}  // namespace covkit::llvm
