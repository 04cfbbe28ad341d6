// The parts of executed lines that never ran, from the regions of a file.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <covkit/model/file_view.hpp>

namespace covkit::detail::reports {

/// The text whose innermost region never ran, in order and without overlap. The use of a macro ran if any region in it
/// did, and a template's region if it ran in any instance.
inline std::vector<code_region> missed_text(column_view<code_region> regions) {
  using place = std::pair<std::uint32_t, std::uint32_t>;
  struct open_region {
    place end;
    bool ran;
  };
  std::vector<code_region> missed;
  std::vector<open_region> open;
  place done;
  const auto advance = [&](place to) {
    for (; !open.empty(); open.pop_back()) {
      const place end = std::min(open.back().end, to);
      if (done < end && !open.back().ran) missed.push_back({done.first, done.second, end.first, end.second});
      done = std::max(done, end);
      if (to < open.back().end) break;
    }
    done = to;
  };
  for (std::size_t i = 0; i < regions.size(); ++i) {
    const code_region& key = regions.keys[i];
    const place start{key.line, key.column};
    const place end{key.end_line, key.end_column};
    if (open.empty() || done != start || open.back().end != end) {
      advance(start);
      open.push_back({end, false});
    }
    open.back().ran |= regions.counts[i] != 0;
  }
  advance({std::numeric_limits<std::uint32_t>::max(), 0});
  return missed;
}

/// Of the lines that ran, the parts that did not. Each is within one line, and they are in order.
inline std::vector<code_region> missed_parts(const file_view& file) {
  std::vector<code_region> parts;
  const auto lines = file.lines.keys;
  for (const code_region& text : missed_text(file.regions)) {
    auto line = std::lower_bound(lines.begin(), lines.end(), text.line);
    for (; line != lines.end() && *line <= text.end_line; ++line) {
      if (file.lines.counts[static_cast<std::size_t>(line - lines.begin())] == 0) continue;
      parts.push_back({*line, *line == text.line ? text.column : 1, *line,
                       *line == text.end_line ? text.end_column : std::numeric_limits<std::uint32_t>::max()});
    }
  }
  return parts;
}

/// Those of missed_parts() that are on the line.
inline std::span<const code_region> parts_on(std::span<const code_region> parts, std::uint32_t line) noexcept {
  const auto first =
      std::partition_point(parts.begin(), parts.end(), [&](const code_region& part) { return part.line < line; });
  auto end = first;
  while (end != parts.end() && end->line == line) ++end;
  return {first, end};
}

}  // namespace covkit::detail::reports
