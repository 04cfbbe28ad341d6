// Patch coverage: the coverage of the lines that a change adds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/detail/patch_scope.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/model/detail/point_filter.hpp>
#include <covkit/model/patch.hpp>

namespace covkit {

struct diff_options {
  /// The folder that the patch's paths, and relative covered paths, are relative to.
  std::string root = {};
  /// Hears warning_kind::no_common_path or warning_kind::wrong_root if no path of the patch is a covered file, and else
  /// warning_kind::unpaired_file if a changed file has no coverage but looks like one that has.
  warning_handler on_warning = {};
};

/// The lines `first` to `last`, both included.
struct line_range {
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  friend bool operator==(const line_range&, const line_range&) = default;
};

namespace detail {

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

}  // namespace detail

/// The added lines, with the functions that start on them and their branches and conditions.
/// The result is empty if the change touches no measured line. Empty `data` is an error.
inline result<coverage> diff(const coverage& data, const patch& change, const diff_options& options = {}) {
  detail::patch_scope scope(change, options.root);
  return detail::changed_coverage(data, scope, options.on_warning);
}

/// The lines with a count of 0, as runs of consecutive line numbers.
inline std::vector<line_range> missed_lines(const file_view& file) {
  std::vector<line_range> ranges;
  for (std::size_t i = 0; i < file.lines.size(); ++i) {
    if (file.lines.counts[i] != 0) continue;
    const std::uint32_t line = file.lines.keys[i];
    if (!ranges.empty() && ranges.back().last + 1 == line) {
      ranges.back().last = line;
    } else {
      ranges.push_back({line, line});
    }
  }
  return ranges;
}

}  // namespace covkit
