// Callgrind profiles, as a row of load()'s table.
#pragma once

#include <covkit/core/linkage.hpp>
#include <covkit/load/format.hpp>

namespace covkit::formats {

/// They tell only what ran, so they are read last and fitted to what the other inputs gave.
COVKIT_API input_format callgrind();

}  // namespace covkit::formats

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/callgrind_body.hpp>
#endif
