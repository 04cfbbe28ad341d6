// Source lines with their counts, as rows of a table: all of a file, or the parts around a change.
//
// The rows are plain HTML that needs no script. Their number follows the source and the points,
// never the size of a line number.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/report/detail/html_functions.hpp>

namespace covkit::detail::reports {

class source_rows {
 public:
  /// The file and the text must outlive this.
  source_rows(const compared_file& file, std::string_view source) : file_(file), text_(split_source(source)) {
    const auto note = [this](const auto& column) {
      for (const auto& key : column.keys) {
        if (line_of(key) > text_.size()) beyond_.push_back(line_of(key));
      }
    };
    for_each_kind([&](auto kind) { note(kind.of(file.now)); });
    std::sort(beyond_.begin(), beyond_.end());
    beyond_.erase(std::unique(beyond_.begin(), beyond_.end()), beyond_.end());
  }

  /// Whether points lie past the end of the text.
  bool outruns_source() const noexcept { return !beyond_.empty(); }

  void put_all(std::string& out) const { put(out, {1, ~std::uint32_t{0}}, {}); }

  /// With a `page`, the line numbers link to it. Returns the number of rows.
  std::size_t put(std::string& out, line_range range, std::string_view page) const {
    std::size_t rows = 0;
    for (std::uint64_t line = range.first; line <= std::min<std::uint64_t>(range.last, text_.size()); ++line, ++rows) {
      put_row(out, static_cast<std::uint32_t>(line), page);
    }
    auto line = std::lower_bound(beyond_.begin(), beyond_.end(), range.first);
    for (; line != beyond_.end() && *line <= range.last; ++line, ++rows) put_row(out, *line, page);
    if (range.last > text_.size() && text_.size() >= range.first) put_removal(out, text_.size() + 1);
    return rows;
  }

  /// The changed lines and those that gained or lost anything, with three lines around them.
  std::vector<line_range> excerpts() const {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> news;
    news.reserve(file_.edits.size());
    for (const edit& each : file_.edits) news.emplace_back(each.new_line, std::uint64_t{each.new_line} + each.added);
    const auto note = [&](const auto& column, const std::vector<category>& categories) {
      for (std::size_t i = 0; i < column.size(); ++i) {
        const std::uint64_t line = line_of(column.keys[i]);
        if (categories[i] == category::lost || categories[i] == category::gained) news.emplace_back(line, line + 1);
      }
    };
    for_each_kind([&](auto kind) { note(kind.of(file_.now), kind.of(file_)); });
    std::sort(news.begin(), news.end());
    std::vector<line_range> ranges;
    for (const auto& [begin, end] : news) {
      const auto first = static_cast<std::uint32_t>(std::max<std::uint64_t>(begin, 4) - 3);
      const auto last = static_cast<std::uint32_t>(std::min<std::uint64_t>(end + 2, ~std::uint32_t{0}));
      if (ranges.empty() || first - 1 > ranges.back().last) ranges.push_back({first, last});
      ranges.back().last = std::max(ranges.back().last, last);
    }
    return ranges;
  }

 private:
  /// The indexes of a column's points on one line.
  template <class Key>
  static std::pair<std::size_t, std::size_t> on_line(column_view<Key> column, std::uint32_t line) noexcept {
    const auto first = std::partition_point(column.keys.begin(), column.keys.end(),
                                            [line](const Key& key) { return line_of(key) < line; });
    const auto end = std::find_if(first, column.keys.end(), [line](const Key& key) { return line_of(key) != line; });
    return {first - column.keys.begin(), end - column.keys.begin()};
  }

  static std::string describe(const branch& key, std::size_t position, std::uint64_t count) {
    return concat("Branch ", key.text.empty() ? concat(position + 1) : visible(key.text),
                  key.kind == branch_kind::exception ? " (exception): " : ": ",
                  count != 0      ? counted(count, "time")
                  : key.evaluated ? "not taken"
                                  : "not reached");
  }

  static std::string describe(const condition& key, std::size_t /*position*/, std::uint64_t count) {
    const bool named = !key.text.empty() && key.text != concat(key.index);
    return concat("Condition ",
                  named ? visible(key.text) : concat(std::uint64_t{key.index} + 1, " of ", key.group_size),
                  key.sense ? " true: " : " false: ", count != 0 ? "shown to matter" : "not shown to matter");
  }

  /// A button with "hit/found", whose title lists the points. Returns whether any was missed.
  template <class Key>
  static bool put_decisions(std::string& out, column_view<Key> column, const std::vector<category>& categories,
                            std::uint32_t line, std::string_view label) {
    const auto [first, end] = on_line(column, line);
    tally sum;
    std::string list;
    std::string_view trend;
    for (std::size_t i = first; i < end; ++i) {
      if (!is_counted(column.keys[i])) continue;
      sum += {1, column.counts[i] != 0 ? 1U : 0U};
      list += concat(list.empty() ? "" : "\n", describe(column.keys[i], i - first, column.counts[i]));
      if (categories[i] == category::gained) list += " (gained)";
      if (categories[i] == category::lost) list += " (lost)";
      if (categories[i] == category::gained && trend.empty()) trend = " &uarr;";
      if (categories[i] == category::lost) trend = " &darr;";
    }
    if (sum.found == 0) return false;
    out += concat(sum.missed() != 0 ? "<button class=open" : "<button", " title=\"", xml_text(list), "\">", label,
                  sum.hit, '/', sum.found, trend, "</button>");
    return sum.missed() != 0;
  }

  const edit* edit_at(std::uint64_t line) const noexcept {
    const auto next = std::partition_point(file_.edits.begin(), file_.edits.end(),
                                           [line](const edit& each) { return each.new_line <= line; });
    return next == file_.edits.begin() ? nullptr : &*(next - 1);
  }

  void put_removal(std::string& out, std::uint64_t line) const {
    const edit* const change = edit_at(line);
    if (change == nullptr || change->new_line != line || change->removed == 0) return;
    out += concat("<tr class=note><td colspan=3><td>", counted(change->removed, "line"), " removed\n");
  }

  /// What the line, or else a function that starts on it, gained or lost; and the side of such functions.
  void put_tags(std::string& out, std::uint32_t line, std::string_view of_line) const {
    const auto [first, end] = on_line(file_.now.functions, line);
    function all;
    std::string_view of_functions;
    for (std::size_t i = first; i < end; ++i) {
      unite(all, file_.now.functions.keys[i]);
      if (file_.functions[i] == category::lost) of_functions = " <span class=\"tag lost\">function lost</span>";
      if (file_.functions[i] == category::gained && of_functions.empty()) {
        of_functions = " <span class=\"tag gained\">function gained</span>";
      }
    }
    append_all(out, of_line.empty() ? of_functions : of_line, side_tag(all.side));
  }

  void put_row(std::string& out, std::uint32_t line, std::string_view page) const {
    put_removal(out, line);
    std::string decisions;
    bool partial = put_decisions(decisions, file_.now.branches, file_.branches, line, "");
    partial |= put_decisions(decisions, file_.now.conditions, file_.conditions, line, "MC/DC ");
    const auto [at, end] = on_line(file_.now.lines, line);
    const bool measured = at != end;
    std::string_view state = partial ? "part" : measured ? "hit" : "";
    if (measured && file_.now.lines.counts[at] == 0) state = "miss";
    const edit* const change = edit_at(line);
    const bool added = change != nullptr && line - change->new_line < change->added;

    out += "<tr";
    if (page.empty()) append_all(out, " id=L", line);
    if (added) append_all(out, " class=\"", state, " added\"");
    if (!added && !state.empty()) append_all(out, " class=", state);
    if (page.empty()) append_all(out, "><th>", line, "<td>");
    if (!page.empty()) append_all(out, "><th><a href=\"", page, "#L", line, "\">", line, "</a><td>");
    if (measured) append(out, file_.now.lines.counts[at]);
    append_all(out, "<td>", decisions, "<td>");
    if (line <= text_.size()) append_xml(out, text_[line - 1]);
    put_tags(out, line, measured ? change_tag(file_.lines[at]) : "");
    out += "</tr>\n";
  }

  const compared_file& file_;
  std::vector<std::string_view> text_;
  std::vector<std::uint32_t> beyond_;
};

/// The class names the syntax for the script to colour.
inline std::string code_table_start(const compared_file& file) {
  const std::string_view name = base_name(file.name);
  const std::size_t dot = name.rfind('.');
  return concat(
      "<table class=code data-extension=\"", xml_attribute(dot == std::string_view::npos ? "" : name.substr(dot + 1)),
      "\"><thead><tr><th>Line<th>Count<th>", file.now.branches.empty() ? "" : "Branches", "<th>Source<tbody>\n");
}

inline std::string notice(std::string_view text) { return concat("<p class=notice>", text, "</p>\n"); }

enum class source_state : std::uint8_t { shown, missing, withheld };

inline std::string source_notices(const compared_file& file, const source_rows& rows, source_state state) {
  std::string out;
  if (state == source_state::withheld) {
    out += notice(
        "The text of this file is withheld, so only the counts are shown. It does not look like source code, and is "
        "hidden or outside the project.");
  } else if (state == source_state::missing) {
    out += notice(concat("The source was not found at ", html_name(file.now.path), ", so only the counts are shown."));
  } else if (rows.outruns_source()) {
    out += notice("Some counts lie past the end of this source. It has probably changed since it was measured.");
  }
  if (file.now.executed_only) out += notice("This profile knows only of the code that ran, so the file has no rate.");
  if (!file.base_name.empty() && file.base_name != file.name)
    out += notice("Renamed from " + html_name(file.base_name));
  return out;
}

inline std::string source_page(const site& around, const comparison& data, const compared_file& file,
                               const source_rows& rows, source_state state) {
  const std::string_view name = base_name(file.name);
  const std::string_view folder = std::string_view(file.name).substr(0, file.name.size() - name.size());
  std::string out = concat(
      page_start(around, page_kind::source, name), cards(data, file.counts), source_notices(file, rows, state),
      function_list(file).html(),
      jump_bar(concat("<span>", html_name(folder), "</span>", html_name(name), side_tag(side_of(file.now))), data),
      code_table_start(file));
  rows.put_all(out);
  out += "</table>\n";
  return out += page_end;
}

}  // namespace covkit::detail::reports
