// The index of an HTML report. The script draws it from entries; without scripts there is a plain list.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/report/detail/html_page.hpp>

namespace covkit::detail::reports {

/// Found and hit of the changed lines; lines gained, lines lost and other points lost; found and hit of each kind.
inline std::string index_figures(const category_totals& counts) {
  const category_counts& lines = counts.lines;
  std::string out = concat('[', lines.changed().found, ',', lines.changed().hit, ',', lines[category::gained], ',',
                           lines[category::lost], ',', count_all(counts, category::lost) - lines[category::lost]);
  for (const shown_kind& kind : point_kinds) {
    const tally points = kind.of(counts).now();
    append_all(out, ',', points.found, ',', points.hit);
  }
  return out + ']';
}

/// An edit to a file that needs no data, such as a README, would only be noise among the sources.
inline bool is_in_index(const listed_file& file) noexcept {
  return file.measured != nullptr || file.change->action != file_action::edited || is_unmeasured(*file.change);
}

/// For each listed file, the positions of its components, with commas between them.
inline std::vector<std::string> components_by_file(const site& report) {
  std::vector<std::string> all(report.files.size());
  std::vector<std::string> of_changes(report.data.changed_files().size());
  for (std::size_t part = 0; part < report.data.components().size(); ++part) {
    const compared_component& members = report.data.components()[part];
    for (const std::size_t file : members.files) append(next_element(all[file]), part);
    for (const std::size_t file : members.changed_files) append(next_element(of_changes[file]), part);
  }
  for (std::size_t i = report.data.files().size(); i < all.size(); ++i) {
    all[i] = of_changes[static_cast<std::size_t>(report.files[i].change - report.data.changed_files().data())];
  }
  return all;
}

/// A file is [path, page, tags, whether the change concerns it, components, figures].
inline std::string index_entries(const site& report) {
  std::string out = concat("{\"hasBase\":", report.data.has_base() ? "true" : "false", ",\"kinds\":[");
  for (const shown_kind& kind : point_kinds) next_element(out) += json_string(kind.title());
  out += "],\"components\":[";
  for (const compared_component& part : report.data.components()) next_element(out) += json_string(visible(part.name));
  out += "],\"files\":[";
  const std::vector<std::string> components = components_by_file(report);
  for (std::size_t i = 0; i < report.files.size(); ++i) {
    const listed_file& file = report.files[i];
    if (!is_in_index(file)) continue;
    const bool concerned = file.change != nullptr || is_affected(*file.measured);
    append_all(next_element(out), "\n[", json_path(file.name()), ",\"", file.page, "\",", json_of(tags_of(file)), ',',
               concerned ? 1 : 0, ",[", components[i], "],",
               index_figures(file.measured != nullptr ? file.measured->counts : category_totals()), ']');
  }
  return out + "]}";
}

inline std::string index_page(const site& report, std::string_view summary) {
  const std::string pages = url_segment(pages_folder(report.options.index));
  std::string plain = "<table class=plain>\n";
  for (const listed_file& file : report.files) {
    if (file.measured == nullptr) break;
    append_all(plain, "<tr><td><a href=\"", pages, '/', file.page, "\">", html_name(file.name()), "</a><td>",
               rate_text(file.measured->counts.lines.now()), '\n');
  }
  const std::string views =
      concat("<select id=view aria-label=View><option value=tree>Folders<option value=flat>Flat list",
             is_change(report.data) ? "<option value=changed>Changed files" : "", "</select>");
  return concat(page_start(report, page_kind::index, ""), summary, list_start("files", views, plain + "</table>"),
                index_entries(report), list_end);
}

}  // namespace covkit::detail::reports
