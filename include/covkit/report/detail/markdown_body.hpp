// The definitions for markdown.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/output.hpp>
#include <covkit/report/detail/former_tests.hpp>
#include <covkit/report/detail/table.hpp>
#include <covkit/report/markdown.hpp>

namespace covkit::detail::reports {

inline std::string markdown_code(std::string_view path) {
  const std::string text = visible(path);
  if (!text.empty() && text.find_first_of("`|\\<&") == std::string::npos) return concat('`', text, '`');
  // Parsers disagree on a backslash before a pipe in a code span. Character references are safe in all.
  std::string out = "<code>";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    out += is_letter(c) || is_digit(c) || c == '/' || byte >= 0x80 ? concat(c) : concat("&#", unsigned{byte}, ';');
  }
  return out + "</code>";
}

inline std::string markdown_ranges(const std::vector<line_range>& ranges) {
  constexpr std::size_t most = 40;
  std::string out;
  for (std::size_t i = 0; i < std::min(ranges.size(), most); ++i) out += (i == 0 ? "" : ", ") + range_text(ranges[i]);
  return ranges.size() > most ? concat(out, " and ", ranges.size() - most, " more") : out;
}

inline std::string markdown_row(const table& from, std::string_view name, const table_row& row, std::string_view last) {
  std::string out = concat("| ", name, " |");
  for (const cell& each : row.cells) {
    const std::string_view strong = each.tone == grade::low ? "**" : "";
    out += concat(' ', strong, each.text, strong, " |");
  }
  return from.ranges_title.empty() ? out + '\n' : concat(out, ' ', last, " |\n");
}

/// A message holds names of files and components, so it is a code span too.
inline std::string markdown_failures(const std::vector<failed_gate>& failures, std::size_t room) {
  if (failures.empty()) return {};
  std::string out = concat("\n**", counted(failures.size(), "gate"), " failed:**\n\n");
  for (const failed_gate& failure : failures) {
    const std::string line = concat("- ", markdown_code(failure.message), '\n');
    if (out.size() + line.size() > room) return out + "- The others are left out to fit the size limit.\n";
    out += line;
  }
  return out;
}

/// Rows of paths may take `room` bytes, and what they take is subtracted from it.
inline std::string markdown_table(const table& from, std::size_t& room) {
  std::string out = concat('\n', markdown_row(from, from.head.name, from.head, from.ranges_title), "|:--|");
  for (std::size_t i = 0; i < from.head.cells.size(); ++i) out += "--:|";
  out += from.ranges_title.empty() ? "\n" : ":--|\n";
  std::size_t left_out = from.rows.size();
  for (const table_row& row : from.rows) {
    const std::string name = from.of_paths ? markdown_code(row.name) : row.name;
    const std::string line = markdown_row(from, name, row, markdown_ranges(row.ranges));
    if (from.of_paths && line.size() > room) break;
    if (from.of_paths) room -= line.size();
    out += line;
    --left_out;
  }
  for (const table_row& row : from.totals) out += markdown_row(from, concat("**", row.name, "**"), row, "");
  if (left_out != 0) out += concat("\n_Left out to fit the size limit: ", counted(left_out, "row"), "._\n");
  return from.note.empty() ? out : concat(out, '\n', from.note, '\n');
}

}  // namespace covkit::detail::reports

namespace covkit::markdown {

COVKIT_API result<void> write(const comparison& data, output_ref out, const write_options& options) {
  namespace reports = detail::reports;
  std::string text = reports::is_change(data) ? "### Coverage of the change\n" : "### Coverage\n";
  std::string sentences;
  for (const std::string& sentence : reports::verdict(data)) sentences += (sentences.empty() ? '\n' : ' ') + sentence;
  if (!sentences.empty()) text += sentences + '\n';
  text += reports::markdown_failures(options.failures, options.max_bytes / 4);
  std::string tests;
  for (const std::string& each : reports::former_tests(data, reports::markdown_code)) tests += "- " + each + '\n';
  if (!tests.empty() && tests.size() < options.max_bytes / 4) text += '\n' + tests;

  const std::vector<reports::table> tables =
      reports::all_tables(data, options.rows, options.order, options.missed_lines);
  std::size_t fixed = text.size();
  for (const reports::table& each : tables) {
    std::size_t none = 0;
    fixed += reports::markdown_table(each, none).size();
  }
  // The unmeasured files and the losses come later, but a long first table must not crowd them out: they have first
  // call on half the room.
  std::size_t room = options.max_bytes - std::min(fixed, options.max_bytes);
  std::string later;
  std::size_t half = room / 2;
  room -= half;
  for (std::size_t i = 1; i < tables.size(); ++i) later += reports::markdown_table(tables[i], half);
  room += half;
  if (!tables.empty()) text += reports::markdown_table(tables.front(), room);
  return out.write(text + later);
}

}  // namespace covkit::markdown
