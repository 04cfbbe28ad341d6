// The one filter of points. Markers, diffs, set operations and every other step that drops points go through it.
//
// A rule is called as `keeps(key)` or as `keeps(key, count)`, for the keys of every kind and in their order, so a rule
// that lacks a kind does not compile. A checksum stays if its line does. Text is borrowed, never copied.
#pragma once

#include <cstdint>
#include <type_traits>

#include <covkit/model/detail/coverage_storage.hpp>
#include <covkit/model/detail/point_kinds.hpp>

namespace covkit::detail {

/// Fills `kept` with the points of `file` that the rule keeps, and returns the view of them.
template <class Keeps>
file_view keep_points(const file_view& file, columns& kept, Keeps&& keeps) {
  kept.clear();
  for_each_kind([&]<class Kind>(Kind) {
    const auto& from = Kind::of(file);
    for (std::size_t i = 0; i < from.size(); ++i) {
      bool stays = false;
      if constexpr (std::is_invocable_v<Keeps&, const typename Kind::key&, std::uint64_t>) {
        stays = keeps(from.keys[i], from.counts[i]);
      } else {
        stays = keeps(from.keys[i]);
      }
      if (stays) Kind::of(kept).push(from.keys[i], from.counts[i]);
    }
  });
  std::size_t at = 0;
  for (const line_checksum& checksum : file.checksums) {
    while (at < kept.lines.size() && kept.lines.keys[at] < checksum.line) ++at;
    if (at < kept.lines.size() && kept.lines.keys[at] == checksum.line) kept.checksums.push_back(checksum);
  }
  return kept.view(file);
}

}  // namespace covkit::detail
