// Takes out of a coverage what its sources ask to have left out, or its exception branches.
//
//   LCOV_EXCL_LINE, _START, _STOP               lines, their branches and conditions, and functions that start there
//   LCOV_EXCL_BR_LINE, _START, _STOP            branches and conditions
//   LCOV_EXCL_EXCEPTION_BR_LINE, _START, _STOP  exception branches
//
// GCOVR_ may stand for LCOV_. A marker counts anywhere on its line, in a comment or not. A region holds its START
// line but not its STOP line. Branches that stay keep their numbers. The result shares the input's unchanged records.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/detail/exclusions.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/detail/point_filter.hpp>

namespace covkit {

struct marker_options {
  /// Ignore the GCOVR_ markers, as lcov does.
  bool lcov_only = false;
  /// Plain texts that, if there are any, replace LCOV_EXCL_LINE, LCOV_EXCL_BR_LINE and LCOV_EXCL_EXCEPTION_BR_LINE.
  std::vector<std::string> line = {};
  std::vector<std::string> branch_line = {};
  std::vector<std::string> exception_branch_line = {};
};

namespace detail {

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
      kept.add(files[i], [&](const auto& key) { return markers->keeps(key); });
    } else {
      kept.add(files[i]);
    }
  }
  if (missing.count != 0 && on_warning) on_warning(missing);
  return std::move(kept).take();
}

}  // namespace detail

/// `source` gives the text of a source file. Files for which it gives nothing stay whole, with one warning for all.
inline coverage apply_markers(const coverage& data, const source_provider& source, const marker_options& options = {},
                              const warning_handler& on_warning = {}) {
  const auto markers_of = [&](std::size_t index) {
    const std::optional<std::string> text = source(data.files()[index].path);
    return text ? std::optional(detail::find_exclusions(*text, options)) : std::nullopt;
  };
  return detail::exclude(data, markers_of, on_warning);
}

/// Without the branches that only an exception takes. In C++ nearly every call has one.
inline coverage drop_exception_branches(const coverage& data) {
  const auto keeps = []<class Key>([[maybe_unused]] const Key& key) {
    if constexpr (std::is_same_v<Key, branch>) {
      return key.kind != branch_kind::exception;
    } else {
      return true;
    }
  };
  detail::coverage_subset kept(data);
  for (const file_view& file : data.files()) kept.add(file, keeps);
  return std::move(kept).take();
}

}  // namespace covkit
