// The pages of a change: its files with their states, and the source around what it added, gained and lost.
//
// A large change is split over several pages, and stepping goes on from one to the next.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/report/detail/former_tests.hpp>
#include <covkit/report/detail/html_source.hpp>
#include <covkit/report/detail/table.hpp>

namespace covkit::detail::reports {

/// One file's part. It is empty if there is nothing to show of the file.
struct change_section {
  std::string text = {};
  std::size_t rows = 0;
  stop_counts stops = {};
};

inline std::string linked_name(const listed_file& file) {
  return file.page.empty() ? html_name(file.name())
                           : concat("<a href=", file.page, '>', html_name(file.name()), "</a>");
}

/// `position` is that of the file in the report's list. `source` is null unless the file is measured.
inline change_section changes_of(const site& report, std::size_t position, const annotated_source* source = nullptr,
                                 std::string_view notices = {}) {
  const listed_file& file = report.files[position];
  const std::string id = concat('S', position);
  std::string text;
  listing rows(text);
  if (file.change != nullptr && is_unmeasured(*file.change)) {
    std::string& row = rows.start_row();
    append_all(row, "<div id=", id, "U class=\"unmeasured", rows.stop(stop_kind::change),
               "\">Unmeasured: ", html_name(file.change->reason), '.');
    for (const line_range& range : file.change->without_data)
      append_all(row, &range == file.change->without_data.data() ? " Changed code: " : ", ", range_text(range));
    row += "</div>";
  }
  if (source != nullptr) {
    row_writer writer(report, *source, rows, {id, file.page});
    for (const line_range range : excerpts_of(*source)) writer.put(range);
  }
  if (rows.rows() == 0) return {};

  std::string facts;
  std::vector<tag> tags = tags_of(file);
  if (file.measured != nullptr) {
    const category_counts& lines = file.measured->counts.lines;
    if (const tally changed = lines.changed(); changed.found != 0)
      facts = concat(" <small>", changed.hit, " of ", counted(changed.found, "changed line"), " ran</small>");
    if (lines[category::gained] != 0) tags.push_back({counted(lines[category::gained], "line") + " gained", "gained"});
  }
  rows.finish(
      concat("<section class=change id=", id, "><h2>", linked_name(file), facts, html_of(tags), "</h2>\n", notices),
      file.name(), false);
  text += "</section>\n";
  return {std::move(text), rows.rows(), rows.stops()};
}

inline std::string changed_files_table(const site& report) {
  constexpr std::size_t most_shown_at_first = 12;
  const std::span<const changed_file> changes = report.data.changed_files();
  if (changes.empty()) return {};
  std::string out = concat("<details id=changed-files", changes.size() <= most_shown_at_first ? " open" : "",
                           "><summary>", counted(changes.size(), "changed file"));
  std::string_view separator = ": ";
  for (const file_action action :
       {file_action::edited, file_action::added, file_action::renamed, file_action::deleted}) {
    const auto count = std::count_if(changes.begin(), changes.end(),
                                     [action](const changed_file& each) { return each.action == action; });
    if (count != 0) append_all(out, std::exchange(separator, ", "), count, ' ', action_name(action));
  }
  out += "</summary><div><table class=\"plain words\"><thead><tr><th>File<th>Change<th>Coverage<tbody>\n";
  for (const listed_file& file : report.files) {
    if (file.change == nullptr) continue;
    append_all(out, "<tr><td>", linked_name(file), "<td>", html_name(action_text(*file.change)), "<td>");
    const tally changed = file.measured != nullptr ? file.measured->counts.lines.changed() : tally();
    if (changed.found != 0) append_all(out, changed.hit, " of ", counted(changed.found, "changed line"), " ran");
    if (lacks_data(*file.change)) {
      out += html_of({status_tag(*file.change)});
    } else if (changed.found == 0 && file.change->action != file_action::deleted) {
      out += file.measured != nullptr ? "no measured line changed" : status_tag(*file.change).text;
    }
    out += '\n';
  }
  return out + "</table></div></details>\n";
}

inline std::string category_details(const comparison& data) {
  if (!data.has_base()) return {};
  const table from = category_table(data.counts());
  std::string out =
      concat("<details id=categories><summary>", from.head.name, "</summary><table class=plain><thead><tr><th>");
  for (const cell& each : from.head.cells) out += "<th>" + each.text;
  out += "<tbody>\n";
  for (const table_row& row : from.rows) {
    out += "<tr><td>" + row.name;
    for (const cell& each : row.cells) out += "<td>" + each.text;
    out += '\n';
  }
  return out + "</table></details>\n";
}

class change_pages {
 public:
  /// `sections` has one element per listed file. Those with something to step to come first.
  change_pages(const site& report, std::span<const change_section> sections) : report_(report), pages_(1) {
    for (const bool worrying : {true, false}) {
      for (const change_section& each : sections) {
        if (!each.text.empty() && worrying == (each.stops != stop_counts())) add(each);
      }
    }
  }

  std::size_t size() const noexcept { return pages_.size(); }
  static std::string name(std::size_t page) {
    return page == 0 ? "changes.html" : concat("changes-", page + 1, ".html");
  }

  std::string text(std::size_t page, std::string_view summary) const {
    const comparison& data = report_.data;
    std::string out = page_start(report_, page_kind::changes, "Changes");
    if (page == 0) append_all(out, summary, sentences(), changed_files_table(report_), category_details(data));
    const stop_choice choices[] = {choice(page, stop_kind::change, "New or lost, uncovered"),
                                   choice(page, stop_kind::part, "New, ran in part")};
    append_all(out, links(page), legend(data),
               step_bar(size() == 1 ? "Changes" : concat("Changes, page ", page + 1, " of ", size()), choices));
    for (const change_section* each : pages_[page].sections) out += each->text;
    return concat(out, links(page), page_end);
  }

 private:
  static constexpr std::size_t rows_on_page = 10'000;
  /// A heading is always laid out, so it costs the browser more than a row.
  static constexpr std::size_t rows_for_heading = 20;

  struct page_content {
    std::vector<const change_section*> sections;
    std::size_t rows = 0;
    stop_counts stops = {};
  };

  void add(const change_section& section) {
    const std::size_t rows = section.rows + rows_for_heading;
    if (pages_.back().rows != 0 && pages_.back().rows + rows > rows_on_page) pages_.emplace_back();
    page_content& last = pages_.back();
    last.sections.push_back(&section);
    last.rows += rows;
    for (std::size_t kind = 0; kind < last.stops.size(); ++kind) last.stops[kind] += section.stops[kind];
  }

  std::string sentences() const {
    std::string out = "<p id=verdict>";
    for (const std::string& each : verdict(report_.data)) append_all(out, html_name(each), ' ');
    const auto code = [](std::string_view name) { return concat("<code>", html_name(name), "</code>"); };
    std::string former;
    for (const std::string& each : former_tests(report_.data, code)) append_all(former, "<li>", each);
    if (former.empty()) return out + "</p>\n";
    return concat(out, "</p>\n<details><summary>Tests that ran the lost lines</summary><ul>", former,
                  "</ul></details>\n");
  }

  stop_choice choice(std::size_t page, stop_kind kind, std::string_view label) const {
    const auto stops = [&](std::size_t at) { return pages_[at % size()].stops[static_cast<std::size_t>(kind)]; };
    stop_choice found{kind, label};
    std::size_t before = 0;
    for (std::size_t at = 0; at < size(); ++at) {
      if (at == page) before = found.count;
      found.count += stops(at);
    }
    if (found.count == stops(page)) return found;
    std::size_t next = page + 1;
    std::size_t previous = page + size() - 1;
    while (stops(next) == 0) ++next;
    while (stops(previous) == 0) --previous;
    found.attributes =
        concat(" data-before=", before, " data-next=", name(next % size()), " data-previous=", name(previous % size()));
    return found;
  }

  /// To the first and last pages, and to those nearby.
  std::string links(std::size_t page) const {
    constexpr std::size_t nearby = 5;
    if (size() == 1) return {};
    std::string out = "<p class=pages>Page";
    for (std::size_t at = 0; at < size(); ++at) {
      if (at != 0 && at + 1 != size() && (at + nearby < page || at > page + nearby)) continue;
      append_all(out, " <a href=", name(at), at == page ? " aria-current=page>" : ">", at + 1, "</a>");
    }
    return out + "</p>\n";
  }

  const site& report_;
  std::vector<page_content> pages_;
};

}  // namespace covkit::detail::reports
