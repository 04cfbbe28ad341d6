// The definitions for checksums.hpp.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/checksums.hpp>
#include <covkit/algorithm/detail/line_checksum.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/core/detail/text.hpp>

namespace covkit {
namespace detail {

/// Lines past the end of the source get none.
inline std::vector<line_checksum> checksums_of(std::span<const std::uint32_t> lines, std::string_view source,
                                               string_arena& storage) {
  std::vector<line_checksum> checksums;
  std::uint32_t next = 1;
  for (const std::uint32_t line : lines) {
    for (; next < line && !source.empty(); ++next) take_until(source, '\n');
    if (source.empty()) break;
    if (line != next) continue;
    checksums.push_back({next++, storage.keep(checksum_of_line(take_until(source, '\n')))});
  }
  return checksums;
}

}  // namespace detail

COVKIT_API result<coverage> add_checksums(const coverage& data, const source_provider& source,
                                          const warning_handler& on_warning) {
  warning missing{warning_kind::missing_source, "cannot read this source file, so its lines get no checksums", {}, 0};
  merger marked;
  for (file_view file : data.files()) {
    detail::string_arena storage;
    std::vector<line_checksum> checksums;
    if (const std::optional<std::string> text = source(file.path)) {
      file.checksums = checksums = detail::checksums_of(file.lines.keys, *text, storage);
    } else if (missing.count++ == 0) {
      missing.where.file = file.path;
    }
    COVKIT_TRY(marked.put(file));
  }
  if (missing.count != 0 && on_warning) on_warning(missing);
  return marked.take();
}

}  // namespace covkit
