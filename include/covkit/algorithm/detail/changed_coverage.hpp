// The points that start on the lines that a change adds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/merged_files.hpp>
#include <covkit/algorithm/detail/patch_scope.hpp>
#include <covkit/model/detail/point_filter.hpp>
#include <covkit/model/patch.hpp>

namespace covkit::detail {

inline bool adds_line(const file_patch& file, std::uint32_t line) noexcept {
  const auto next = std::partition_point(file.edits.begin(), file.edits.end(), [&](const edit& change) {
    return std::uint64_t{change.new_line} + change.added <= line;
  });
  return next != file.edits.end() && next->new_line <= line;
}

/// Follows one pass over the files of a coverage. The scope must outlive it.
class changed_points {
 public:
  explicit changed_points(patch_scope& scope) : scope_(&scope), spellings_(scope.size()) {}

  /// Nothing if the change does not touch the file. Two tools may name one file in two ways, so this gives the first.
  std::optional<std::string_view> visit(std::string_view path) {
    change_ = scope_->visit(path);
    if (change_ == nullptr) return std::nullopt;
    std::string& first = spellings_[scope_->position_of(*change_)];
    if (first.empty()) first = path;
    return first;
  }

  /// For the file that was visited last. The view is valid until the next call.
  file_view narrow(const file_view& file) {
    return keep_points(file, kept_, [this](const auto& key) { return adds_line(*change_, line_of(key)); });
  }

  result<void> finish(const warning_handler& on_warning) const {
    if (!scope_->saw_coverage()) {
      return error{error_code::no_data, "the coverage is empty, so it says nothing about the changed lines"};
    }
    scope_->explain(on_warning);
    return {};
  }

 private:
  patch_scope* scope_;
  const file_patch* change_ = nullptr;
  std::vector<std::string> spellings_;
  columns kept_;
};

inline result<coverage> changed_coverage(const coverage& data, patch_scope& scope, const warning_handler& on_warning) {
  merged_files changed;
  changed_points points(scope);
  for (file_view file : data.files()) {
    const std::optional<std::string_view> path = points.visit(file.path);
    if (!path) continue;
    file.path = *path;
    COVKIT_TRY(changed.put(points.narrow(file), on_warning));
  }
  COVKIT_TRY(points.finish(on_warning));
  return std::move(changed).take({}, on_warning);
}

}  // namespace covkit::detail
