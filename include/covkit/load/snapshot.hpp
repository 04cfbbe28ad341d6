// Snapshots, as a row of load()'s table.
#pragma once

#include <covkit/core/linkage.hpp>
#include <covkit/load/format.hpp>

namespace covkit::formats {

/// Records of one build are added up by their counts alone. Exclusion markers are not applied again.
COVKIT_API input_format snapshot();

}  // namespace covkit::formats

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/snapshot_body.hpp>
#endif
