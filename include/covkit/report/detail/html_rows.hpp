// Source lines with their counts, as the rows of a listing: all of a file, or the parts around a change.
//
// The rows are plain HTML that needs no script. Their number follows the source and the points,
// never the size of a line number.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/model/test_set.hpp>
#include <covkit/report/detail/html_decisions.hpp>
#include <covkit/report/detail/html_functions.hpp>
#include <covkit/report/detail/html_listing.hpp>
#include <covkit/report/detail/missed_text.hpp>

namespace covkit::detail::reports {

/// What the rows of a file are made from. It borrows the file and the text.
struct annotated_source {
  /// `written` is list_functions() of the file.
  annotated_source(const listed_file& listed, std::span<const source_function> written, std::string_view source)
      : file(*listed.measured), text(source), missed(missed_parts(file.now)) {
    if (listed.change != nullptr) without_data = listed.change->without_data;
    for (const source_function& each : written) {
      functions.push(each.key, each.calls);
      function_changes.push_back(change_of(file, each));
    }
    for_each_kind([&](auto kind) {
      for (const auto& key : kind.of(file.now).keys) {
        if (line_of(key) > text.lines.size()) beyond.push_back(line_of(key));
      }
    });
    std::sort(beyond.begin(), beyond.end());
    beyond.erase(std::unique(beyond.begin(), beyond.end()), beyond.end());
  }

  /// With the functions as they are written.
  per_kind<point_run> points() const {
    per_kind<point_run> all;
    for_each_kind([&](auto kind) { kind.of(all) = {kind.of(file.now).keys, kind.of(file.now).counts, kind.of(file)}; });
    all.functions = {functions.view().keys, functions.view().counts, function_changes};
    return all;
  }

  const compared_file& file;
  source_text text;
  std::vector<code_region> missed;
  std::span<const line_range> without_data;
  column<function> functions;
  std::vector<category> function_changes;
  /// The lines past the end of the text that have points.
  std::vector<std::uint32_t> beyond;
};

/// The changed lines and those that gained or lost anything, with three lines around them.
inline std::vector<line_range> excerpts_of(const annotated_source& source) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> news;
  news.reserve(source.file.edits.size());
  for (const edit& each : source.file.edits)
    news.emplace_back(each.new_line, std::uint64_t{each.new_line} + each.added);
  const per_kind<point_run> all = source.points();
  for_each_kind([&](auto kind) {
    const auto& points = kind.of(all);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const std::uint64_t line = line_of(points.keys[i]);
      const bool turned = points.categories[i] == category::lost || points.categories[i] == category::gained;
      if (turned && line != 0) news.emplace_back(line, line + 1);
    }
  });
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

/// Where rows stand if not on the file's own page. There, what was uncovered before is only context.
struct excerpt_place {
  /// Starts the ids of the rows.
  std::string_view section = {};
  /// What the line numbers link to.
  std::string_view page = {};
};

class row_writer {
 public:
  row_writer(const site& report, const annotated_source& source, listing& into, excerpt_place place = {})
      : source_(source),
        into_(into),
        place_(place),
        rest_(source.points()),
        with_tests_(report.has_tests()),
        has_base_(report.data.has_base()) {}

  /// Ranges must come in order.
  void put(line_range range) {
    if (std::exchange(has_rows_, true)) into_.start_row() += "<div class=gap></div>";
    in_missed_run_ = in_changed_run_ = false;
    const std::size_t size = source_.text.lines.size();
    for (std::uint64_t line = range.first; line <= std::min<std::uint64_t>(range.last, size); ++line)
      put_row(static_cast<std::uint32_t>(line));
    auto line = std::lower_bound(source_.beyond.begin(), source_.beyond.end(), range.first);
    const bool has_next = line != source_.beyond.end() && *line == size + 1;
    if (range.last > size && size >= range.first && !has_next) put_removal(size + 1);
    for (; line != source_.beyond.end() && *line <= range.last; ++line) put_row(*line);
  }

 private:
  const edit* edit_at(std::uint64_t line) const noexcept {
    const std::vector<edit>& edits = source_.file.edits;
    const auto next =
        std::partition_point(edits.begin(), edits.end(), [line](const edit& each) { return each.new_line <= line; });
    return next == edits.begin() ? nullptr : &*(next - 1);
  }

  bool starts_gap_in_data(std::uint32_t line) const noexcept {
    const std::span<const line_range> all = source_.without_data;
    const auto at = std::partition_point(all.begin(), all.end(), [line](line_range each) { return each.first < line; });
    return at != all.end() && at->first == line;
  }

  void put_removal(std::uint64_t line) {
    const edit* const change = edit_at(line);
    if (change == nullptr || change->new_line != line || change->removed == 0) return;
    append_all(into_.start_row(), "<div class=note>", counted(change->removed, "line"), " removed</div>");
  }

  std::string_view text_of(std::uint32_t line) const noexcept {
    return line > source_.text.lines.size() ? std::string_view() : source_.text.lines[line - 1];
  }

  /// The parts of the line's text that never ran, into `marks_`. Returns whether there are any.
  bool find_marks(std::uint32_t line) {
    marks_.clear();
    const auto parts = parts_on(source_.missed, line);
    if (parts.empty() || line > source_.text.lines.size()) return false;
    const std::string_view text = text_of(line);
    const auto offset = [&](std::size_t column) { return source_.text.offset(line, column); };
    std::size_t done = 0;
    for (const code_region& part : parts) {
      const std::size_t start = std::max(done, offset(part.column));
      const std::string_view missed = trim(text.substr(start, std::max(start, offset(part.end_column)) - start));
      if (missed.find_first_not_of(" \t{};") == std::string_view::npos) continue;  // Braces say nothing.
      marks_.push_back(missed);
      done = static_cast<std::size_t>(missed.data() - text.data()) + missed.size();
    }
    return !marks_.empty();
  }

  void put_text(std::string& out, std::string_view text) const {
    for (const std::string_view missed : marks_) {
      const auto first = static_cast<std::size_t>(missed.data() - text.data());
      append_all(out, xml_text(text.substr(0, first)), "<mark>", xml_text(missed), "</mark>");
      text.remove_prefix(first + missed.size());
    }
    append_xml(out, text);
  }

  /// What the line lost or gained, or else what the points on it did; and the side of its functions.
  static std::vector<tag> tags_on(const per_kind<point_run>& here) {
    std::vector<tag> tags;
    for (const category change : {category::lost, category::gained}) {
      const std::string_view word = change == category::lost ? "lost" : "gained";
      bool is_said = false;
      for_each_kind([&](auto kind) {
        if (is_said || !kind.of(here).has(change)) return;
        tags.push_back({kind.id == point_kind::lines ? std::string(word) : concat(kind.singular, ' ', word), word});
        is_said = true;
      });
    }
    function all;
    for (const function& key : here.functions.keys) unite(all, key);
    add_side(tags, all.side);
    return tags;
  }

  void put_count(std::string& out, const point_run<std::uint32_t>& line) {
    const file_view& now = source_.file.now;
    const std::uint64_t count = line.counts[0];
    into_.highest_count = std::max(into_.highest_count, count);
    if (!with_tests_ || count == 0) return append_all(out, "<b>", count, "</b>");
    const auto at = static_cast<std::size_t>(line.keys.data() - now.lines.keys.data());
    append_all(out, "<button class=count data-tests=", tests_of(now, point_kind::lines, at).id(), '>', count,
               "</button>");
  }

  /// A button with "hit/found", whose title has the sentences.
  void put_decisions(std::string& out, const per_kind<point_run>& here, tally branches, tally conditions) {
    decision_words& words = words_;
    words.clear();
    words.add(here.branches);
    words.add(here.conditions);
    std::string label = branches.found == 0 ? "" : concat(branches.hit, '/', branches.found);
    if (conditions.found != 0)
      append_all(label, label.empty() ? "" : " ", "MC/DC ", conditions.hit, '/', conditions.found);
    into_.ways_width = std::max(into_.ways_width, label.size());
    append_all(out, "<button class=\"ways", branches.missed() + conditions.missed() != 0 ? " open" : "",
               words.has_unnamed() ? " unnamed" : "", "\" title=\"", words.text(), "\">", label, "</button>");
  }

  /// The classes of the stops that start on this row. Lines without a count do not end a run of missed ones.
  std::string stops_on(const per_kind<point_run>& here, std::string_view state, bool added, bool lacks_counts) {
    const bool is_excerpt = !place_.page.empty();
    const bool missed = state == "miss";
    bool is_news = lacks_counts || (missed && added);
    if (has_base_) for_each_kind([&](auto kind) { is_news |= kind.of(here).has(category::lost); });
    std::string classes;
    if (is_news && !(missed && in_changed_run_)) classes += into_.stop(stop_kind::change);
    if (missed && !in_missed_run_ && !is_excerpt) classes += into_.stop(stop_kind::miss);
    if (state == "part" && (added || !is_excerpt)) classes += into_.stop(stop_kind::part);
    if (!state.empty()) {
      in_missed_run_ = missed;
      in_changed_run_ = missed && is_news;
    }
    return classes;
  }

  void put_row(std::uint32_t line) {
    put_removal(line);
    per_kind<point_run> here;
    bool has_points = false;
    for_each_kind([&](auto kind) {
      if (kind.of(rest_).size() == 0 || line_of(kind.of(rest_).keys[0]) > line) return;  // The usual case.
      kind.of(rest_).take_while([line](const auto& key) { return line_of(key) < line; });
      kind.of(here) = kind.of(rest_).take_while([line](const auto& key) { return line_of(key) == line; });
      has_points = true;
    });
    const tally branches = here.branches.ran();
    const tally conditions = here.conditions.ran();
    const bool partial = find_marks(line) || branches.missed() + conditions.missed() != 0;
    const bool measured = here.lines.size() != 0;
    constexpr std::string_view states[] = {"", "hit", "part", "miss"};
    const std::string_view state = states[measured && here.lines.counts[0] == 0 ? 3 : partial ? 2 : measured ? 1 : 0];
    const edit* const change = edit_at(line);
    const bool added = change != nullptr && line - change->new_line < change->added;
    const bool lacks_counts = starts_gap_in_data(line);
    const std::string stops = has_points || lacks_counts ? stops_on(here, state, added, lacks_counts) : std::string();

    into_.highest_line = std::max(into_.highest_line, line);
    std::string& out = into_.start_row();
    char digits[short_text::most_digits];
    const std::string_view number(digits, static_cast<std::size_t>((short_text{digits} << line).end - digits));
    const bool has_several = added || !stops.empty();
    const std::string classes = has_several ? concat('"', state, added ? " added" : "", stops, '"') : std::string();
    append_all(out, "<div id=", place_.section, 'L', number,
               has_several || !state.empty() ? std::string_view(" class=") : std::string_view(),
               has_several ? std::string_view(classes) : state, "><a href=", place_.page, "#L", number, '>', number,
               "</a>");
    if (measured) put_count(out, here.lines);
    if (branches.found + conditions.found != 0) put_decisions(out, here, branches, conditions);
    put_text(out, text_of(line));
    if (has_points && (has_base_ || here.functions.size() != 0)) out += html_of(tags_on(here));
    if (lacks_counts) out += html_of({{"no data", "warning"}});
    out += "\n</div>";
  }

  const annotated_source& source_;
  listing& into_;
  excerpt_place place_;
  /// The points below the last row.
  per_kind<point_run> rest_;
  decision_words words_{source_.text};
  bool with_tests_;
  bool has_base_;
  bool has_rows_ = false;
  bool in_missed_run_ = false;
  bool in_changed_run_ = false;
  std::vector<std::string_view> marks_;
};

}  // namespace covkit::detail::reports
