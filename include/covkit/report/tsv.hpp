// One row of tab-separated counts per file, for scripts and spreadsheets.
//
// Paths are those of the coverage, byte for byte but for \t, \n, \r and \\. Only a failed write fails.
#pragma once

#include <string_view>

#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/report/detail/table.hpp>

namespace covkit::detail::reports {

inline void put_tsv_field(output_buffer& out, std::string_view text) {
  for (const char c : text) {
    const std::size_t special = std::string_view("\t\n\r\\").find(c);
    if (special == std::string_view::npos) {
      out << c;
    } else {
      out << '\\' << "tnr\\"[special];
    }
  }
}

}  // namespace covkit::detail::reports

namespace covkit::tsv {

/// With a base, the lines in each category under lcov's codes. Otherwise the found and hit points of
/// each kind: with a patch, the changed ones.
inline result<void> write(const comparison& data, output_ref destination) {
  namespace reports = detail::reports;
  detail::output_buffer out(destination);
  out << "file";
  if (data.has_base()) {
    for (const reports::category_name& name : reports::category_names) out << '\t' << name.code;
  } else {
    for (const reports::shown_kind& kind : reports::point_kinds) out << '\t' << kind.key << '\t' << kind.key << "_hit";
  }
  out << '\n';
  for (const compared_file& file : data.files()) {
    reports::put_tsv_field(out, file.now.path);
    if (data.has_base()) {
      for (const reports::category_name& name : reports::category_names) out << '\t' << file.counts.lines[name.which];
    } else {
      for (const reports::shown_kind& kind : reports::point_kinds) {
        const tally points = reports::in_focus(data, file.counts.*kind.counts);
        out << '\t' << points.found << '\t' << points.hit;
      }
    }
    out << '\n';
  }
  return out.flush();
}

}  // namespace covkit::tsv
