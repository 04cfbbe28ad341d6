// The definitions for text.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/report/detail/former_tests.hpp>
#include <covkit/report/detail/missed_text.hpp>
#include <covkit/report/detail/table.hpp>
#include <covkit/report/text.hpp>

namespace covkit::detail::reports {

/// The columns that a terminal gives to the character at the start of valid UTF-8: two for East Asian
/// scripts and emoji, none for combining accents.
inline std::size_t character_width(std::string_view text) noexcept {
  const auto within = [&](std::string_view first, std::string_view end) { return text >= first && text < end; };
  if (within("\xCC\x80", "\xCD\xB0")) return 0;
  const bool wide = within("\xE2\xBA\x80", "\xEA\x93\x90") || within("\xEA\xB0\x80", "\xED\x9E\xA4") ||
                    within("\xEF\xBC\x81", "\xEF\xBD\xA1") || text >= "\xF0\x9F\x8C\x80";
  return wide ? 2 : 1;
}

inline std::size_t text_width(std::string_view text) noexcept {
  std::size_t width = 0;
  for (; !text.empty(); text.remove_prefix(utf8_length(text))) width += character_width(text);
  return width;
}

/// The end of the text, after "..." if that is not all of it.
inline std::string keep_end(std::string_view text, std::size_t room) {
  std::size_t width = text_width(text);
  if (width <= room) return std::string(text);
  for (; !text.empty() && width + 3 > room; text.remove_prefix(utf8_length(text))) width -= character_width(text);
  return concat("...", text);
}

/// In a GitHub Actions log, a line that starts with "::" is a command.
inline std::string line_start(std::string_view path) {
  return (trim(path).starts_with("::") ? "./" : "") + visible(path);
}

/// A row of "^" to stand below the parts of `code`. Braces and blanks say nothing, so it is empty if they are all.
inline std::string marks_below(std::string_view code, std::span<const code_region> parts, std::uint32_t first_column) {
  const auto offset = [&](std::uint32_t column) {
    return std::min<std::size_t>(column - std::min(column, first_column), code.size());
  };
  const auto width = [&](std::size_t from, std::size_t to) {
    return text_width(visible(code.substr(from, to - from)));
  };
  std::string marks;
  std::size_t done = 0;
  for (const code_region& part : parts) {
    const std::size_t start = std::max(done, offset(part.column));
    const std::string_view text = trim(code.substr(start, std::max(start, offset(part.end_column)) - start));
    if (text.find_first_not_of(" {};") == std::string_view::npos) continue;
    const auto first = static_cast<std::size_t>(text.data() - code.data());
    marks.append(width(done, first), ' ').append(width(first, first + text.size()), '^');
    done = first + text.size();
  }
  return marks;
}

struct listed_line {
  std::uint32_t line = 0;
  std::string_view why = {};
  /// It ran and lost nothing.
  bool only_for_marks = false;
};

/// The lines that lost coverage, and those that did not run in full: of a change, only the new ones. In order.
inline std::vector<listed_line> lines_to_list(const compared_file& file, std::span<const code_region> parts,
                                              bool of_change) {
  std::vector<listed_line> listed;
  const auto lost = lines_with_losses(file);
  auto next_lost = lost.begin();
  for (std::size_t i = 0; i < file.lines.size(); ++i) {
    const std::uint32_t line = file.now.lines.keys[i];
    const bool ran = file.now.lines.counts[i] != 0;
    if ((of_change && !is_new(file.lines[i])) || (ran && parts_on(parts, line).empty())) continue;
    for (; next_lost != lost.end() && *next_lost < line; ++next_lost) listed.push_back({*next_lost, "lost"});
    const bool has_loss = next_lost != lost.end() && *next_lost == line;
    if (has_loss) ++next_lost;
    listed.push_back({line, of_change ? "new " : "", ran && !has_loss});
  }
  for (; next_lost != lost.end(); ++next_lost) listed.push_back({*next_lost, "lost"});
  return listed;
}

class terminal_writer {
 public:
  terminal_writer(output_ref out, const text::write_options& options) : out_(out), options_(options) {}

  void put(const table& from) {
    start_block();
    measure(from);
    put_row(from.head, true);
    if (!from.ranges_title.empty() && ranges_fit_beside_) out_ << "  " << styled(from.ranges_title, bold);
    out_ << '\n';
    for (const table_row& row : from.rows) {
      put_row(row, false);
      put_ranges(row.ranges);
    }
    for (const table_row& row : from.totals) {
      put_row(row, true);
      out_ << '\n';
    }
    if (!from.note.empty()) out_ << from.note << '\n';
  }

  void put(const std::vector<std::string>& sentences) {
    if (!sentences.empty()) start_block();
    for (const std::string& sentence : sentences) out_ << sentence << '\n';
  }

  void put_source(const compared_file& file, bool of_change) {
    const std::vector<code_region> parts = missed_parts(file.now);
    const std::vector<listed_line> shown = lines_to_list(file, parts, of_change);
    if (shown.empty()) return;
    const std::optional<std::string> source = options_.source(file.now.path);
    const bool withheld = !source && options_.withheld && options_.withheld(file.now.path);
    const std::string title = styled(line_start(file.name), bold);
    if (!source)
      return put(std::vector{title + (withheld ? ": the source is withheld" : ": the source was not found")});
    bool has_title = false;
    const std::vector<std::string_view> lines = split_source(*source);
    for (const auto& [line, why, only_for_marks] : shown) {
      std::string code(line != 0 && line <= lines.size() ? lines[line - 1] : "");
      std::replace(code.begin(), code.end(), '\t', ' ');
      // The compiler's columns count a byte-order mark.
      const auto skipped = static_cast<std::uint32_t>(line == 1 ? source->size() - without_bom(*source).size() : 0);
      const std::string marks = marks_below(code, parts_on(parts, line), 1 + skipped);
      if (marks.empty() && only_for_marks) continue;
      if (!std::exchange(has_title, true)) put(std::vector{title});
      const std::string number = concat(padding(concat(line).size(), 6), line);
      out_ << "  " << styled(why, grade::low) << number << " | " << visible(code) << '\n';
      if (!marks.empty())
        out_ << padding(0, 2 + why.size() + number.size()) << " | " << styled(marks, grade::low) << '\n';
    }
  }

  result<void> finish() { return out_.flush(); }

 private:
  static constexpr std::string_view bold = "1";
  static constexpr std::size_t least_name_width = 16;
  static constexpr std::size_t least_ranges_width = 17;

  static std::string padding(std::size_t used, std::size_t room) {
    return std::string(room - std::min(used, room), ' ');
  }

  std::string styled(std::string_view text, std::string_view style) const {
    return options_.color && !style.empty() ? concat("\x1b[", style, 'm', text, "\x1b[0m") : std::string(text);
  }
  std::string styled(std::string_view text, grade tone) const {
    constexpr std::string_view styles[] = {"", "31", "33", "32"};
    return styled(text, styles[static_cast<std::size_t>(tone)]);
  }

  void start_block() {
    if (std::exchange(started_, true)) out_ << '\n';
  }

  /// What gives way, in order: the ranges move below their row, names shorten, the last columns go.
  void measure(const table& from) {
    name_width_ = 0;
    widths_.assign(from.head.cells.size(), 0);
    const auto widen = [&](const table_row& row) {
      name_width_ = std::max(name_width_, text_width(line_start(row.name)));
      for (std::size_t i = 0; i < widths_.size(); ++i) widths_[i] = std::max(widths_[i], row.cells[i].text.size());
    };
    widen(from.head);
    std::for_each(from.rows.begin(), from.rows.end(), widen);
    std::for_each(from.totals.begin(), from.totals.end(), widen);
    const std::size_t room = options_.width;
    ranges_fit_beside_ = room == 0 || row_width() + least_ranges_width <= room;
    if (room == 0 || row_width() <= room) return;
    const std::size_t wanted = std::exchange(name_width_, std::min(name_width_, least_name_width));
    while (widths_.size() > 3 && row_width() > room) widths_.pop_back();
    name_width_ = std::min(wanted, name_width_ + room - std::min(room, row_width()));
  }

  std::size_t row_width() const noexcept {
    std::size_t width = name_width_;
    for (const std::size_t column : widths_) width += 2 + column;
    return width;
  }

  void put_row(const table_row& row, bool strong) {
    const std::string name = keep_end(line_start(row.name), name_width_);
    out_ << styled(name, strong ? bold : "") << padding(text_width(name), name_width_);
    for (std::size_t i = 0; i < widths_.size(); ++i) {
      const cell& each = row.cells[i];
      out_ << padding(each.text.size(), widths_[i] + 2)
           << (strong && each.tone == grade::none ? styled(each.text, bold) : styled(each.text, each.tone));
    }
  }

  void put_ranges(const std::vector<line_range>& ranges) {
    constexpr std::string_view label = "  lines";
    const std::size_t indent = ranges_fit_beside_ ? row_width() + 1 : label.size();
    if (!ranges.empty()) out_ << (ranges_fit_beside_ ? " " : concat('\n', label));
    std::size_t column = indent;
    for (const line_range& range : ranges) {
      const std::string item = concat(' ', range_text(range), &range == &ranges.back() ? "" : ",");
      if (options_.width != 0 && column != indent && column + item.size() > options_.width) {
        out_ << '\n' << padding(0, indent);
        column = indent;
      }
      out_ << item;
      column += item.size();
    }
    out_ << '\n';
  }

  output_buffer out_;
  const text::write_options& options_;
  bool started_ = false;
  std::size_t name_width_ = 0;
  std::vector<std::size_t> widths_;
  bool ranges_fit_beside_ = true;
};

}  // namespace covkit::detail::reports

namespace covkit::text {

COVKIT_API result<void> write(const comparison& data, output_ref out, const write_options& options) {
  namespace reports = detail::reports;
  reports::terminal_writer terminal(out, options);
  for (const reports::table& each : reports::all_tables(data, options.rows, options.order, options.missed_lines)) {
    terminal.put(each);
  }
  if (options.source) {
    for (const compared_file& file : data.files()) terminal.put_source(file, reports::is_change(data));
  }
  terminal.put(reports::former_tests(data, reports::visible));
  terminal.put(reports::verdict(data));
  return terminal.finish();
}

}  // namespace covkit::text
