// The tables of a report as cells of plain text, for the terminal, Markdown and HTML to lay out.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/numbering.hpp>
#include <covkit/core/detail/sorted_order.hpp>
#include <covkit/report/detail/function_rows.hpp>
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
  /// A sentence to stand below it.
  std::string_view note = {};
};

/// A file, a folder or a component.
struct subject {
  std::string name = {};
  category_totals counts = {};
  const compared_file* file = nullptr;
  /// Only worked out if the order needs it.
  double risk = 0;
};

/// The points that a table of `data` is about.
inline tally in_focus(const comparison& data, const category_counts& counts) noexcept {
  return data.has_patch() ? counts.changed() : counts.now();
}

/// Of a change, only those that it affects. The files of no component have a row too, so that none goes unseen.
inline std::vector<subject> component_subjects(const comparison& data, table_order order) {
  const auto is_shown = [&](std::size_t file) { return !is_change(data) || is_affected(data.files()[file]); };
  const auto add_risk = [&](subject& to, std::size_t file) {
    if (order == table_order::risk && is_shown(file)) to.risk = std::max(to.risk, highest_risk(data.files()[file]));
  };
  std::vector<subject> all;
  std::vector<bool> placed(data.files().size());
  for (const compared_component& part : data.components()) {
    for (const std::size_t file : part.files) placed[file] = true;
    if (!is_change(data) || std::any_of(part.files.begin(), part.files.end(), is_shown)) {
      all.push_back({part.name, part.counts});
      for (const std::size_t file : part.files) add_risk(all.back(), file);
    }
  }
  subject others{"(other files)"};
  bool shows_others = false;
  for (std::size_t file = 0; file < placed.size(); ++file) {
    if (placed[file]) continue;
    others.counts += data.files()[file].counts;
    shows_others |= is_shown(file);
    add_risk(others, file);
  }
  if (shows_others) all.push_back(std::move(others));
  return all;
}

/// A folder holds all below it. One that only leads to another would repeat that one's row, and the top would repeat
/// the total, so the first has no row and the second holds only its own files.
inline std::vector<subject> folders_of(const std::vector<subject>& files) {
  const auto is_top = [](std::string_view path) { return path.empty() || path == "/"; };
  constexpr std::size_t enough = 2;
  numbering<std::string_view> paths;
  std::vector<subject> sums;
  std::vector<std::size_t> reasons;  // For a row: a file of its own is enough, and so are two subfolders.
  for (const subject& file : files) {
    std::string_view path = parent_path(file.name);
    for (bool is_own = true, was_new = false; is_own || !is_top(path); is_own = false) {
      const std::size_t at = paths.find_or_add(path);
      const bool is_new = at == sums.size();
      if (is_new) {
        sums.push_back({concat(path.empty() ? "." : path, path.ends_with('/') ? "" : "/")});
        reasons.push_back(0);
      }
      sums[at].counts += file.counts;
      sums[at].risk = std::max(sums[at].risk, file.risk);
      if (is_own) reasons[at] = enough;
      if (std::exchange(was_new, is_new)) ++reasons[at];
      const std::string_view above = parent_path(path);
      path = above.size() < path.size() ? above : "";
    }
  }
  std::vector<subject> rows;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (reasons[i] >= enough) rows.push_back(std::move(sums[i]));
  }
  return rows;
}

/// The greater, the earlier in the order.
inline double badness(table_order order, tally lines, std::uint64_t lost, double risk) noexcept {
  if (order == table_order::name) return 0;
  if (order == table_order::risk) return risk;
  if (order == table_order::missed) return static_cast<double>(lines.missed() + lost);
  return lines.found == 0 ? -1 : static_cast<double>(lines.missed()) / static_cast<double>(lines.found);
}

inline std::vector<subject> subjects(const comparison& data, table_rows rows, table_order order) {
  std::vector<subject> all;
  for (const compared_file& file : data.files()) {
    if (is_change(data) && !is_affected(file)) continue;
    all.push_back({file.name, file.counts, &file, order == table_order::risk ? highest_risk(file) : 0});
  }
  if (rows == table_rows::folders) all = folders_of(all);
  if (rows == table_rows::components) all = component_subjects(data, order);
  const auto rank = [&](const subject& each) {
    const category_counts& lines = each.counts.lines;
    return badness(order, in_focus(data, lines), data.has_patch() ? lines[category::lost] : 0, each.risk);
  };
  sort_by(all,
          [&](const subject& a, const subject& b) { return rank(a) != rank(b) ? rank(a) > rank(b) : a.name < b.name; });
  return all;
}

inline cell risk_cell(double risk) { return {risk == 0 ? "-" : risk_text(risk), grade_of_risk(risk)}; }

inline constexpr std::string_view no_complexity = "Complexity and risk need branch data, and the inputs have none.";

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
  if (data.has_base()) {
    head.cells.push_back({"Gained"});
    head.cells.push_back({"Lost"});
  }
  for (const shown_kind& kind : std::span(point_kinds).subspan(1)) {
    if (in_focus(data, kind.of(data.counts())).found != 0) head.cells.push_back({kind.title()});
  }
  return head;
}

/// `with_ranges` lists the missed lines also where there is no patch.
inline table summary_table(const comparison& data, table_rows rows, table_order order, bool with_ranges) {
  table out{summary_head(data, rows)};
  const bool with_risk = order == table_order::risk && knows_complexity(data);
  if (with_risk) out.head.cells.push_back({"Risk"});
  if (order == table_order::risk && !with_risk) out.note = no_complexity;
  double worst = 0;
  for (const subject& each : subjects(data, rows, order)) {
    table_row row{each.name, summary_cells(data, each.counts)};
    if (with_risk) row.cells.push_back(risk_cell(each.risk));
    worst = std::max(worst, each.risk);
    if (each.file && each.file->now.executed_only) row.cells[0] = row.cells[1] = {"-"};
    if (each.file && data.has_patch()) row.ranges = ranges_of(*each.file, category::new_uncovered);
    if (each.file && !data.has_patch() && with_ranges) row.ranges = missed_lines(each.file->now);
    if (!row.ranges.empty()) out.ranges_title = "Uncovered lines";
    out.rows.push_back(std::move(row));
  }
  out.totals.push_back({"TOTAL", summary_cells(data, data.counts())});
  if (with_risk) out.totals.back().cells.push_back(risk_cell(worst));
  return out;
}

inline std::vector<function_row> sorted_functions(const comparison& data, table_order order) {
  std::vector<function_row> rows = function_rows(data);
  const auto rank = [&](const function_row& row) {
    return badness(order, row.whole.points.lines, 0, row.whole.risk());
  };
  sort_by(rows, [&](const function_row& a, const function_row& b) { return rank(a) > rank(b); });
  return rows;
}

/// The figures are of whole functions, also for a change. A narrow terminal drops the last columns, so the risk is
/// early.
inline table function_table(const comparison& data, table_order order) {
  const std::vector<function_row> rows = sorted_functions(data, order);
  table out{{"Function"}};
  for (const function_row& row : rows) {
    const function& key = row.whole.key;
    // A name that stays mangled can run to kilobytes, and would widen every row.
    constexpr std::size_t longest_name = 160;
    std::string name = name_as_written(key);
    if (name.size() > longest_name) name.replace(longest_name - 3, std::string::npos, "...");
    out.rows.push_back({concat(row.file->name, key.start_line != 0 ? concat(':', key.start_line) : "", ' ', name)});
  }
  const auto add_column = [&](std::string title, const auto& cell_of) {
    out.head.cells.push_back({std::move(title)});
    for (std::size_t i = 0; i < rows.size(); ++i) out.rows[i].cells.push_back(cell_of(rows[i]));
  };
  const auto fraction = [](tally points) {
    return cell{points.found == 0 ? "-" : concat(points.hit, '/', points.found), grade_of(points)};
  };
  add_column("Calls", [](const function_row& row) {
    return cell{concat(row.whole.calls), row.whole.calls == 0 ? grade::low : grade::none};
  });
  add_column("Lines", [&](const function_row& row) { return fraction(row.whole.points.lines); });
  if (data.has_patch())
    add_column("Changed", [&](const function_row& row) { return fraction(row.change.lines.changed()); });
  if (data.has_base()) {
    add_column("Lost",
               [](const function_row& row) { return alarm_cell(row.change.lines[category::lost], grade::low); });
  }
  if (knows_complexity(data)) {
    add_column("Complexity", [](const function_row& row) { return cell{concat(row.whole.complexity)}; });
    add_column("Risk", [](const function_row& row) { return risk_cell(row.whole.risk()); });
  } else {
    out.note = no_complexity;
  }
  if (data.counts().functions.now().found == 0) out.note = "The inputs have no function data.";
  for_each_kind([&](auto kind) {
    if (kind.id <= point_kind::functions || kind.of(data.counts()).now().found == 0) return;
    add_column(point_kinds[static_cast<std::size_t>(kind.id)].title(),
               [&](const function_row& row) { return fraction(kind.of(row.whole.points)); });
  });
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
  const auto occurs = [&](const shown_kind& kind) { return kind.of(counts) != category_counts(); };
  for (const shown_kind& kind : point_kinds) {
    if (occurs(kind)) out.head.cells.push_back({kind.title()});
  }
  for (const category_name& name : category_names) {
    if (count_all(counts, name.which) == 0) continue;
    const bool bad = name.which == category::lost || name.which == category::new_uncovered;
    table_row row{std::string(name.words)};
    for (const shown_kind& kind : point_kinds) {
      if (occurs(kind)) row.cells.push_back(alarm_cell(kind.of(counts)[name.which], bad ? grade::low : grade::none));
    }
    out.rows.push_back(std::move(row));
  }
  return out;
}

/// The tables of a report that have rows, in the order of reading.
inline std::vector<table> all_tables(const comparison& data, table_rows rows, table_order order, bool with_ranges) {
  std::vector<table> tables;
  const auto add = [&](table each) {
    if (!is_change(data) || !each.rows.empty()) tables.push_back(std::move(each));
  };
  add(rows == table_rows::functions ? function_table(data, order) : summary_table(data, rows, order, with_ranges));
  if (!data.components().empty() && rows != table_rows::components) {
    add(summary_table(data, table_rows::components, order, false));
  }
  if (data.has_patch()) {
    add(gap_table(data, true));
    add(gap_table(data, false));
  }
  if (data.has_base()) {
    add(loss_table(data, order));
    add(category_table(data.counts()));
  }
  return tables;
}

}  // namespace covkit::detail::reports
