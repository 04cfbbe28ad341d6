// The tables of a report as cells of plain text, for the terminal, Markdown and HTML to lay out.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/report/detail/wording.hpp>
#include <covkit/report/options.hpp>

namespace covkit::detail::reports {

struct cell {
  std::string text = {};
  grade tone = grade::none;
};

struct table_row {
  std::string name = {};
  std::vector<cell> cells = {};
  std::vector<line_range> ranges = {};
};

struct table {
  table_row head = {};
  /// The heading of the rows' line ranges, if they have any.
  std::string_view ranges_title = {};
  /// The rows' names are paths, and so not covkit's own text.
  bool of_paths = true;
  std::vector<table_row> rows = {};
  /// None, or one.
  std::vector<table_row> totals = {};
};

/// A file, a folder or a component.
struct subject {
  std::string name = {};
  category_totals counts = {};
  const compared_file* file = nullptr;
};

/// The points that a table of `data` is about.
inline tally in_focus(const comparison& data, const category_counts& counts) noexcept {
  return data.has_patch() ? counts.changed() : counts.now();
}

/// Of a change, only those that it affects. The files of no component have a row too, so that none goes unseen.
inline std::vector<subject> component_subjects(const comparison& data) {
  const auto is_shown = [&](std::size_t file) { return !is_change(data) || is_affected(data.files()[file]); };
  std::vector<subject> all;
  std::vector<bool> placed(data.files().size());
  for (const compared_component& part : data.components()) {
    for (const std::size_t file : part.files) placed[file] = true;
    if (!is_change(data) || std::any_of(part.files.begin(), part.files.end(), is_shown)) {
      all.push_back({part.name, part.counts});
    }
  }
  subject others{"(other files)"};
  bool shows_others = false;
  for (std::size_t file = 0; file < placed.size(); ++file) {
    if (placed[file]) continue;
    others.counts += data.files()[file].counts;
    shows_others |= is_shown(file);
  }
  if (shows_others) all.push_back(std::move(others));
  return all;
}

inline std::vector<subject> subjects(const comparison& data, table_rows rows, table_order order) {
  std::vector<subject> all = rows == table_rows::components ? component_subjects(data) : std::vector<subject>();
  std::map<std::string_view, category_totals> folders;
  for (const compared_file& file : data.files()) {
    if (is_change(data) && !is_affected(file)) continue;
    if (rows == table_rows::files) all.push_back({file.name, file.counts, &file});
    if (rows == table_rows::folders) folders[parent_path(file.name)] += file.counts;
  }
  for (const auto& [name, counts] : folders) {
    all.push_back({concat(name.empty() ? "." : name, name == "/" ? "" : "/"), counts});
  }
  const auto badness = [&](const subject& each) {
    const tally lines = in_focus(data, each.counts.lines);
    if (order == table_order::name) return 0.0;
    if (order == table_order::missed) {
      return static_cast<double>(lines.missed() + (data.has_patch() ? each.counts.lines[category::lost] : 0));
    }
    return lines.found == 0 ? -1.0 : static_cast<double>(lines.missed()) / static_cast<double>(lines.found);
  };
  sort_stably(all.begin(), all.end(), [&](const subject& a, const subject& b) {
    return badness(a) != badness(b) ? badness(a) > badness(b) : a.name < b.name;
  });
  return all;
}

inline cell alarm_cell(std::uint64_t count, grade tone) { return {concat(count), count == 0 ? grade::none : tone}; }

inline std::vector<cell> summary_cells(const comparison& data, const category_totals& counts) {
  const tally lines = in_focus(data, counts.lines);
  std::vector<cell> cells{{concat(lines.found)}, {concat(lines.missed())}, {rate_text(lines), grade_of(lines)}};
  if (data.has_base()) {
    cells.push_back(alarm_cell(counts.lines[category::gained], grade::high));
    cells.push_back(alarm_cell(counts.lines[category::lost], grade::low));
  }
  for (const shown_kind& kind : std::span(point_kinds).subspan(1)) {
    if (in_focus(data, kind.of(data.counts())).found == 0) continue;
    const tally rate = in_focus(data, kind.of(counts));
    const bool as_fraction = data.has_patch() && rate.found != 0;  // A change has so few that this says more.
    cells.push_back({as_fraction ? concat(rate.hit, '/', rate.found) : rate_text(rate), grade_of(rate)});
  }
  return cells;
}

inline table_row summary_head(const comparison& data, table_rows rows) {
  table_row head{rows == table_rows::files     ? "File"
                 : rows == table_rows::folders ? "Folder"
                                               : "Component",
                 {{data.has_patch() ? "Changed" : "Lines"}, {"Missed"}, {"Rate"}}};
  if (data.has_base()) head.cells.insert(head.cells.end(), {{"Gained"}, {"Lost"}});
  for (const shown_kind& kind : std::span(point_kinds).subspan(1)) {
    if (in_focus(data, kind.of(data.counts())).found != 0) head.cells.push_back({kind.title()});
  }
  return head;
}

/// `with_ranges` lists the missed lines also where there is no patch.
inline table summary_table(const comparison& data, table_rows rows, table_order order, bool with_ranges) {
  table out{summary_head(data, rows)};
  for (const subject& each : subjects(data, rows, order)) {
    table_row row{each.name, summary_cells(data, each.counts)};
    if (each.file && each.file->now.executed_only) row.cells[0] = row.cells[1] = {"-"};
    if (each.file && data.has_patch()) row.ranges = ranges_of(*each.file, category::new_uncovered);
    if (each.file && !data.has_patch() && with_ranges) row.ranges = missed_lines(each.file->now);
    if (!row.ranges.empty()) out.ranges_title = "Uncovered lines";
    out.rows.push_back(std::move(row));
  }
  out.totals.push_back({"TOTAL", summary_cells(data, data.counts())});
  return out;
}

/// The changed code that the rate leaves out: whole files if `unmeasured`, and else functions of measured files.
inline table gap_table(const comparison& data, bool unmeasured) {
  table out{{unmeasured ? "Unmeasured file" : "Functions without data in"}};
  if (unmeasured) out.head.cells.push_back({"Why"});
  for (const changed_file& file : data.changed_files()) {
    if (!lacks_data(file) || is_unmeasured(file) != unmeasured) continue;
    out.rows.push_back({file.name, {}, file.without_data});
    if (unmeasured) out.rows.back().cells.push_back({std::string(why_unmeasured(file)), grade::low});
    if (!file.without_data.empty()) out.ranges_title = "Changed code";
  }
  return out;
}

/// Where coverage was lost.
inline table loss_table(const comparison& data, table_order order) {
  table out{{"Lost coverage in"}};
  for (const shown_kind& kind : point_kinds) {
    if (kind.of(data.counts())[category::lost] != 0) out.head.cells.push_back({kind.title()});
  }
  for (const subject& each : subjects(data, table_rows::files, order)) {
    if (count_all(each.counts, category::lost) == 0) continue;
    table_row row{each.name, {}, lost_ranges(*each.file)};
    for (const shown_kind& kind : point_kinds) {
      if (kind.of(data.counts())[category::lost] == 0) continue;
      row.cells.push_back(alarm_cell(kind.of(each.counts)[category::lost], grade::low));
    }
    if (!row.ranges.empty()) out.ranges_title = "On lines";
    out.rows.push_back(std::move(row));
  }
  return out;
}

/// The categories that occur, in plain words.
inline table category_table(const category_totals& counts) {
  table out{.head = {"Compared with the base"}, .of_paths = false};
  std::vector<const category_counts*> columns;
  for (const shown_kind& kind : point_kinds) {
    if (kind.of(counts) == category_counts()) continue;
    out.head.cells.push_back({kind.title()});
    columns.push_back(&kind.of(counts));
  }
  for (const category_name& name : category_names) {
    if (count_all(counts, name.which) == 0) continue;
    const bool bad = name.which == category::lost || name.which == category::new_uncovered;
    table_row row{std::string(name.words)};
    for (const category_counts* column : columns) {
      row.cells.push_back(alarm_cell((*column)[name.which], bad ? grade::low : grade::none));
    }
    out.rows.push_back(std::move(row));
  }
  return out;
}

/// The tables of a report that have rows, in the order of reading.
inline std::vector<table> all_tables(const comparison& data, table_rows rows, table_order order, bool with_ranges) {
  std::vector<table> tables{summary_table(data, rows, order, with_ranges)};
  if (!data.components().empty() && rows != table_rows::components) {
    tables.push_back(summary_table(data, table_rows::components, order, false));
  }
  if (data.has_patch()) tables.insert(tables.end(), {gap_table(data, true), gap_table(data, false)});
  if (data.has_base()) tables.insert(tables.end(), {loss_table(data, order), category_table(data.counts())});
  if (is_change(data)) std::erase_if(tables, [](const table& each) { return each.rows.empty(); });
  return tables;
}

}  // namespace covkit::detail::reports
