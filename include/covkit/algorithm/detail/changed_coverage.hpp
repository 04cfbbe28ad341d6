// The points that start on the lines that a change adds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>

#include <covkit/algorithm/detail/patch_scope.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/model/detail/point_filter.hpp>
#include <covkit/model/patch.hpp>

namespace covkit::detail {

inline bool adds_line(const file_patch& file, std::uint32_t line) noexcept {
  const auto next = std::partition_point(file.edits.begin(), file.edits.end(), [&](const edit& change) {
    return std::uint64_t{change.new_line} + change.added <= line;
  });
  return next != file.edits.end() && next->new_line <= line;
}

inline result<coverage> changed_coverage(const coverage& data, patch_scope& scope, const warning_handler& on_warning) {
  merger changed(on_warning);
  columns kept;
  std::map<const file_patch*, std::string_view> spellings;  // Two tools may name one file in two ways.
  for (file_view file : data.files()) {
    const file_patch* const change = scope.visit(file.path);
    if (change == nullptr) continue;
    file.path = spellings.emplace(change, file.path).first->second;
    COVKIT_TRY(changed.put(keep_points(file, kept, [&](const auto& key) { return adds_line(*change, line_of(key)); })));
  }
  if (!scope.saw_coverage()) {
    return error{error_code::no_data, "the coverage is empty, so it says nothing about the changed lines"};
  }
  scope.explain(on_warning);
  return changed.take();
}

}  // namespace covkit::detail
