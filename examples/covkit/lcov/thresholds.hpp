// --fail-under-lines and --fail-under-branches.
#pragma once

#include "request.hpp"

namespace cli::lcov {

/// The exit status. It says which threshold was missed.
int check_thresholds(const request& call, const covkit::totals& sum);

}  // namespace cli::lcov
