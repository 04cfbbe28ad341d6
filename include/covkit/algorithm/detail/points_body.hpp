// The definitions for points.hpp.
#pragma once

#include <algorithm>

#include <covkit/algorithm/merge.hpp>
#include <covkit/algorithm/points.hpp>
#include <covkit/model/detail/point_filter.hpp>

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

COVKIT_API coverage with_test_name(const coverage& data, std::string_view name, const warning_handler& on_warning) {
  const auto files = data.files();
  if (std::all_of(files.begin(), files.end(), [&](const file_view& file) { return file.test_name == name; })) {
    return data;
  }
  merger sum(on_warning);
  for (file_view file : files) {
    file.test_name = name;
    static_cast<void>(sum.put(file));  // The records of one coverage agree on revisions.
  }
  return sum.take();
}

}  // namespace covkit
