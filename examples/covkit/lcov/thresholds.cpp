#include "thresholds.hpp"

#include <covkit/core/detail/text.hpp>

#include "../commands.hpp"
#include "../console.hpp"

namespace cli::lcov {
namespace {

/// No points at all count as a rate of 0, so that a broken job does not pass.
bool misses(const std::optional<covkit::threshold>& least, covkit::tally points) {
  return least && !least->is_met_by(points.found == 0 ? covkit::tally{1, 0} : points);
}

}  // namespace

int check_thresholds(const request& call, const covkit::totals& sum) {
  using covkit::detail::concat;
  int status = done;
  const auto fail = [&](covkit::tally points, std::string_view what) {
    say(concat(points.hit, " of ", points.found, ' ', what, " ran, which is below --fail-under-", what));
    status = below_threshold;
  };
  const bool lines_count = call.as_lcov2 || call.what == operation::summary || call.what == operation::pages;
  if (misses(call.least_line_rate, sum.lines) && lines_count) {
    fail(sum.lines, "lines");
  } else if (misses(call.least_line_rate, sum.lines)) {
    say(concat(
        "warning: the line rate is below --fail-under-lines, which as in lcov 1.16 fails only --summary; to fail "
        "here too, set ",
        lcov2_switch));
  }
  if (misses(call.least_branch_rate, sum.branches)) fail(sum.branches, "branches");
  return status;
}

}  // namespace cli::lcov
