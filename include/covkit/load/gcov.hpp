// GCC's coverage files, as rows of load()'s table.
#pragma once

#include <covkit/core/linkage.hpp>
#include <covkit/load/format.hpp>

namespace covkit::formats {

/// Notes (.gcno) and their counters (.gcda).
COVKIT_API input_format gcov();
/// What the gcov program writes: JSON, and its two kinds of text.
COVKIT_API input_format gcov_text();

}  // namespace covkit::formats

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/gcov_body.hpp>
#endif
