// Tables for a terminal.
#pragma once

#include <covkit/algorithm/diff.hpp>
#include <covkit/algorithm/summary.hpp>
#include <covkit/core/detail/output_buffer.hpp>

namespace covkit::text {

inline result<void> write(const coverage& data, output_ref destination) {
  detail::output_buffer out(destination);
  const coverage by_file = forget_test_names(data);
  for (const file_view& file : by_file.files()) {
    const tally lines = summarize(file).lines;
    out << detail::printable(file.path) << "  " << lines.hit << '/' << lines.found;
    for (const line_range range : missed_lines(file)) out << ' ' << range.first << '-' << range.last;
    out << '\n';
  }
  const tally lines = summarize(by_file).lines;
  out << "TOTAL  " << lines.hit << '/' << lines.found << '\n';
  return out.flush();
}

}  // namespace covkit::text
