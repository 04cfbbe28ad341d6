// The definitions for markers.hpp.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <covkit/algorithm/detail/exclude.hpp>
#include <covkit/algorithm/detail/exclusions.hpp>
#include <covkit/algorithm/markers.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/detail/coverage_subset.hpp>

namespace covkit {

COVKIT_API coverage apply_markers(const coverage& data, const source_provider& source, const marker_options& options,
                                  const warning_handler& on_warning) {
  const auto markers_of = [&](std::size_t index) {
    const std::optional<std::string> text = source(data.files()[index].path);
    return text ? std::optional(detail::find_exclusions(*text, options)) : std::nullopt;
  };
  return detail::exclude(data, markers_of, on_warning);
}

COVKIT_API coverage drop_exception_branches(const coverage& data) {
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
