// Drops whole kinds of point from a coverage.
#pragma once

#include <vector>

#include <covkit/algorithm/merge.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit {

/// `drop_points(data, {point_kind::branches, point_kind::conditions})` has neither. Files that are left with no point
/// go too. The result shares the input's data.
COVKIT_API coverage drop_points(const coverage& data, const std::vector<point_kind>& kinds);

/// The same for one record, which may be left empty.
COVKIT_API file_view drop_points(file_view file, const std::vector<point_kind>& kinds) noexcept;

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/points_body.hpp>
#endif
