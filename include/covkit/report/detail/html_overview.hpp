// The two pages of an HTML report that are about all files: the index and the changes.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <covkit/core/detail/json_text.hpp>
#include <covkit/report/detail/html_source.hpp>

namespace covkit::detail::reports {

/// [name, page, side, executed only, [found and hit of the changed lines, gained, lost, found and hit of each kind]]
inline std::string index_entry(const compared_file& file) {
  const category_counts& lines = file.counts.lines;
  std::string out =
      concat('[', json_string(visible(file.name)), ",\"", page_name(file), "\",",
             static_cast<unsigned>(side_of(file.now)), ',', file.now.executed_only ? 1 : 0, ",[", lines.changed().found,
             ',', lines.changed().hit, ',', lines[category::gained], ',', lines[category::lost]);
  for (const shown_kind& kind : point_kinds) {
    const tally points = kind.of(file.counts).now();
    append_all(out, ',', points.found, ',', points.hit);
  }
  return out + "]]";
}

/// The script draws only the rows in use, from the entries. Without scripts there is a plain list.
inline std::string index_page(const site& around, const comparison& data) {
  std::string entries;
  std::string plain_rows;
  for (const compared_file& file : data.files()) {
    entries += concat(entries.empty() ? "\n" : ",\n", index_entry(file));
    plain_rows += concat("<tr><td><a href=\"", around.pages_url, page_name(file), "\">", html_name(file.name),
                         "</a><td>", rate_text(file.counts.lines.now()), '\n');
  }
  return concat(page_start(around, page_kind::index, ""), cards(data, data.counts()),
                "<div class=toolbar><input id=filter type=search aria-label=\"Filter files\" "
                "placeholder=\"Filter files (press /)\"><label><input id=flat type=checkbox> Flat list</label>"
                "<output id=position></output></div>\n<table id=files data-pages=\"",
                around.pages_url, '"', data.has_base() ? " data-base" : "",
                "></table>\n<button id=more hidden>Show more</button>\n<noscript><table>\n", plain_rows,
                "</table></noscript>\n<script id=entries type=application/json>[", entries, "]</script>\n", page_end);
}

/// One file's part of the changes page.
struct change_section {
  std::string heading;
  std::string body;
  std::size_t rows = 0;
};

inline change_section changes_of(const compared_file& file, const source_rows& source, source_state state) {
  const std::vector<line_range> excerpts = source.excerpts();
  if (excerpts.empty()) return {};
  const std::string page = page_name(file);
  const category_counts& lines = file.counts.lines;
  std::string facts;
  if (const tally changed = lines.changed(); changed.found != 0) {
    facts = concat(" <small>", changed.hit, " of ", counted(changed.found, "changed line"), " ran</small>");
  }
  if (lines[category::lost] != 0) facts += concat(" <span class=\"tag lost\">", lines[category::lost], " lost</span>");
  if (const std::string others = other_losses(file.counts); !others.empty())
    facts += concat(" <span class=\"tag lost\">", others, " lost</span>");
  if (lines[category::gained] != 0)
    facts += concat(" <span class=\"tag gained\">", lines[category::gained], " gained</span>");
  change_section section{concat("<h2><a href=\"", page, "\">", html_name(file.name), "</a>", facts, "</h2>\n"),
                         source_notices(file, source, state) + code_table_start(file)};
  for (const line_range& range : excerpts) {
    if (&range != excerpts.data()) section.body += "<tr class=gap><td colspan=4>\n";
    section.rows += source.put(section.body, range, page);
  }
  section.body += "</table>\n";
  return section;
}

inline std::string category_details(const category_totals& counts) {
  const table from = category_table(counts);
  std::string out = concat("<details id=categories><summary>", from.head.name, "</summary><table><thead><tr><th>");
  for (const cell& each : from.head.cells) out += "<th>" + each.text;
  out += "<tbody>\n";
  for (const table_row& row : from.rows) {
    out += "<tr><td>" + row.name;
    for (const cell& each : row.cells) out += "<td>" + each.text;
    out += '\n';
  }
  return out + "</table></details>\n";
}

/// `sections` has one element per file. Those with lost or uncovered changed lines come first.
inline std::string changes_page(const site& around, const comparison& data, std::span<const change_section> sections) {
  std::string out = concat(page_start(around, page_kind::changes, "Changes"), cards(data, data.counts()),
                           data.has_base() ? category_details(data.counts()) : "", jump_bar("Changes", data));
  std::size_t room = 10'000;  // Rows. A browser lays out more than that only slowly.
  bool any = false;
  for (const bool worrying : {true, false}) {
    for (std::size_t i = 0; i < sections.size(); ++i) {
      const category_totals& counts = data.files()[i].counts;
      if (sections[i].heading.empty()) continue;
      if (worrying != (counts.lines[category::new_uncovered] + count_all(counts, category::lost) != 0)) continue;
      const bool fits = sections[i].rows <= room;
      if (fits) room -= sections[i].rows;
      out += concat("<section class=change>", sections[i].heading,
                    fits ? sections[i].body : notice("Too much to show here: follow the link."), "</section>\n");
      any = true;
    }
  }
  if (!any) out += notice("No measured file was changed, and none gained or lost coverage.");
  return out += page_end;
}

}  // namespace covkit::detail::reports
