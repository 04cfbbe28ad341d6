// The definitions for points.hpp.
#pragma once

#include <algorithm>

#include <covkit/algorithm/points.hpp>
#include <covkit/model/detail/coverage_subset.hpp>

namespace covkit {

COVKIT_API file_view drop_points(file_view file, const std::vector<point_kind>& kinds) noexcept {
  detail::for_each_kind([&](auto kind) {
    if (std::find(kinds.begin(), kinds.end(), kind.id) != kinds.end()) kind.of(file) = {};
  });
  if (file.lines.empty()) file.checksums = {};
  return file;
}

COVKIT_API coverage drop_points(const coverage& data, const std::vector<point_kind>& kinds) {
  detail::coverage_subset kept(data);
  for (const file_view& file : data.files()) kept.add(drop_points(file, kinds));
  return std::move(kept).take();
}

}  // namespace covkit
