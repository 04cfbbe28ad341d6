// The definitions for writer.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include <covkit/core/detail/json_text.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/format/codecov/writer.hpp>
#include <covkit/model/totals.hpp>

namespace covkit::detail::codecov_json {

inline void print_lines(output_buffer& out, const file_view& file) {
  std::string_view comma;
  for (std::size_t l = 0, b = 0; l < file.lines.size() || b < file.branches.size();) {
    const std::uint32_t line = std::min(l < file.lines.size() ? file.lines.keys[l] : UINT32_MAX,
                                        b < file.branches.size() ? file.branches.keys[b].line : UINT32_MAX);
    const bool has_count = l < file.lines.size() && file.lines.keys[l] == line;
    const std::uint64_t count = has_count ? file.lines.counts[l++] : 0;
    tally ways;
    for (; b < file.branches.size() && file.branches.keys[b].line == line; ++b) {
      if (is_counted(file.branches.keys[b])) ways += {1, file.branches.counts[b] != 0 ? 1U : 0U};
    }
    if (line == 0 || (!has_count && ways.found == 0)) continue;
    out << std::exchange(comma, ",") << '"' << line << "\":";
    if (ways.found == 0) {
      out << count;
    } else if (ways.hit == 0 && count != 0) {
      out << "true";  // That means partly covered, where "0/2" would say that the line never ran.
    } else {
      out << '"' << ways.hit << '/' << ways.found << '"';
    }
  }
}

inline result<void> print(output_ref to, std::span<const file_view> files) {
  output_buffer out(to);
  out << "{\"coverage\":{";
  std::string_view comma = "\n";
  for (const file_view& file : files) {
    out << std::exchange(comma, ",\n") << json_string(file.path) << ":{";
    print_lines(out, file);
    out << '}';
  }
  out << "\n}}\n";
  return out.flush();
}

}  // namespace covkit::detail::codecov_json

COVKIT_API covkit::codecov::writer::writer(output_ref out, const write_options& options)
    : summing_writer(options.root, options.on_warning,
                     [out](std::span<const file_view> files) { return detail::codecov_json::print(out, files); }) {}
