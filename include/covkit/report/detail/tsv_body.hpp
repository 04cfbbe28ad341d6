// The definitions for tsv.hpp.
#pragma once

#include <span>
#include <string_view>

#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/report/detail/table.hpp>
#include <covkit/report/tsv.hpp>

namespace covkit::detail::reports {

inline void put_tsv_field(output_buffer& out, std::string_view text) {
  std::string field;
  for (const char c : text) {
    const std::size_t special = std::string_view("\t\n\r\\").find(c);
    if (special != std::string_view::npos) field += '\\';
    field += special == std::string_view::npos ? c : "tnr\\"[special];
  }
  out << tsv_cell(field);
}

}  // namespace covkit::detail::reports

namespace covkit::tsv {

COVKIT_API result<void> write(const comparison& data, output_ref out) {
  namespace reports = detail::reports;
  // Scripts count on the columns, so those of regions are only there if the data has some.
  const auto kinds = std::span(reports::point_kinds)
                         .first(reports::point_kinds.size() - (data.counts().regions.now().found == 0 ? 1 : 0));
  detail::output_buffer buffer(out);
  buffer << "file";
  if (data.has_base()) {
    for (const reports::category_name& name : reports::category_names) buffer << '\t' << name.code;
  } else {
    for (const reports::shown_kind& kind : kinds) buffer << '\t' << kind.key << '\t' << kind.key << "_hit";
  }
  buffer << '\n';
  for (const compared_file& file : data.files()) {
    reports::put_tsv_field(buffer, file.now.path);
    if (data.has_base()) {
      for (const reports::category_name& name : reports::category_names)
        buffer << '\t' << file.counts.lines[name.which];
    } else {
      for (const reports::shown_kind& kind : kinds) {
        const tally points = reports::in_focus(data, kind.of(file.counts));
        buffer << '\t' << points.found << '\t' << points.hit;
      }
    }
    buffer << '\n';
  }
  return buffer.flush();
}

COVKIT_API result<void> write_functions(const comparison& data, output_ref out, table_order order) {
  namespace reports = detail::reports;
  detail::output_buffer buffer(out);
  buffer << "file\tline\tfunction\tcalls\tcomplexity\trisk";
  detail::for_each_kind([&](auto kind) {
    if (kind.id != point_kind::functions) buffer << '\t' << kind.plural << '\t' << kind.plural << "_hit";
  });
  buffer << '\n';
  for (const reports::function_row& row : reports::sorted_functions(data, order)) {
    const source_function& each = row.whole;
    reports::put_tsv_field(buffer, row.file->now.path);
    buffer << '\t' << each.key.start_line << '\t';
    reports::put_tsv_field(buffer, reports::name_as_written(each.key));
    buffer << '\t' << each.calls << '\t'
           << (reports::knows_complexity(data) ? detail::concat(each.complexity, '\t', reports::risk_text(each.risk()))
                                               : "\t");
    detail::for_each_kind([&](auto kind) {
      const tally points = kind.of(each.points);
      if (kind.id != point_kind::functions) buffer << '\t' << points.found << '\t' << points.hit;
    });
    buffer << '\n';
  }
  return buffer.flush();
}

}  // namespace covkit::tsv
