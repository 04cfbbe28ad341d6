// A badge with the line rate: a small SVG picture that refers to nothing outside itself.
//
// Only a failed write fails.
#pragma once

#include <covkit/algorithm/comparison.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/output.hpp>

namespace covkit::badge {

/// With a patch it shows the rate of the changed lines, and says so.
COVKIT_API result<void> write(const comparison& data, output_ref out);

}  // namespace covkit::badge

#ifndef COVKIT_COMPILED
#include <covkit/report/detail/badge_body.hpp>
#endif
