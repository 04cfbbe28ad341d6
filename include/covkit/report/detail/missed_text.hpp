// The parts of executed lines that never ran, from the regions of a file.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include <covkit/model/file_view.hpp>

namespace covkit::detail::reports {

/// Columns as in code_region.
struct line_part {
  std::uint32_t column = 0;
  std::uint32_t end_column = 0;
};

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

/// For each line that ran, but not all of it, the parts that did not.
inline std::map<std::uint32_t, std::vector<line_part>> missed_parts(const file_view& file) {
  std::map<std::uint32_t, std::vector<line_part>> parts;
  const auto lines = file.lines.keys;
  for (const code_region& text : missed_text(file.regions)) {
    auto line = std::lower_bound(lines.begin(), lines.end(), text.line);
    for (; line != lines.end() && *line <= text.end_line; ++line) {
      if (file.lines.counts[static_cast<std::size_t>(line - lines.begin())] == 0) continue;
      parts[*line].push_back({*line == text.line ? text.column : 1,
                              *line == text.end_line ? text.end_column : std::numeric_limits<std::uint32_t>::max()});
    }
  }
  return parts;
}

}  // namespace covkit::detail::reports
