// Applies the exclusion markers that were found in the sources of a coverage.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/algorithm/detail/exclusions.hpp>
#include <covkit/algorithm/marker_options.hpp>
#include <covkit/model/detail/coverage_subset.hpp>

namespace covkit::detail {

inline exclusions find_exclusions(std::string_view source, const marker_options& options) {
  return {source, {options.line, options.branch_line, options.exception_branch_line}, !options.lcov_only};
}

/// `markers_of(i)` is asked once for each source file, with the index of its first record, and gives nothing if the
/// source is missing.
inline coverage exclude(const coverage& data, const std::function<std::optional<exclusions>(std::size_t)>& markers_of,
                        const warning_handler& on_warning) {
  const std::span<const file_view> files = data.files();
  coverage_subset kept(data);
  std::optional<exclusions> markers;
  warning missing{
      warning_kind::missing_source, "cannot read this source file, so its exclusion markers do not apply", {}, 0};
  std::set<std::pair<std::string_view, std::uint32_t>> reached;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (i == 0 || files[i].path != files[i - 1].path) {
      markers = markers_of(i);
      if (!markers && missing.count++ == 0) missing.where.file = files[i].path;
      if (markers && markers->unclosed_line() != 0) {
        warn(on_warning, warning_kind::unclosed_exclusion,
             "this exclusion has no STOP marker, so it runs to the end of the file",
             {std::string(files[i].path), markers->unclosed_line()});
      }
    }
    if (markers && !markers->empty()) {
      const column_view<std::uint32_t>& lines = files[i].lines;
      for (std::size_t at = 0; at < lines.size(); ++at) {
        if (lines.counts[at] != 0 && markers->is_unreachable(lines.keys[at]))
          reached.emplace(files[i].path, lines.keys[at]);
      }
      kept.add(files[i], [&](const auto& key) { return markers->keeps(key); });
    } else {
      kept.add(files[i]);
    }
  }
  if (missing.count != 0 && on_warning) on_warning(missing);
  if (!reached.empty() && on_warning) {
    on_warning({warning_kind::unreachable_ran,
                "this line is marked as unreachable, and left out, but it ran",
                {std::string(reached.begin()->first), reached.begin()->second},
                reached.size()});
  }
  return std::move(kept).take();
}

}  // namespace covkit::detail
