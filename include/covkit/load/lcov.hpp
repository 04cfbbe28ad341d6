// lcov tracefiles, as a row of load()'s table.
#pragma once

#include <covkit/core/linkage.hpp>
#include <covkit/load/format.hpp>

namespace covkit::formats {

/// It also gets the inputs that no format recognises, and says what it found in them.
COVKIT_API input_format lcov();

}  // namespace covkit::formats

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/lcov_body.hpp>
#endif
