#include "listing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <map>
#include <optional>
#include <vector>

#include <covkit/core/detail/text.hpp>

namespace cli::lcov {
namespace {

using covkit::detail::concat;
using covkit::detail::printable;

std::string flush_left(std::string_view text, std::size_t width) {
  return concat(text, std::string(width - std::min(width, text.size()), ' '));
}

std::string flush_right(std::string_view text, std::size_t width) {
  return concat(std::string(width - std::min(width, text.size()), ' '), text);
}

/// Rounded as printf rounds a double, but never to 0 with a hit or to 100 with a miss.
std::string rounded_rate(covkit::tally points, int decimals = 1) {
  const double least_step = std::pow(10.0, -decimals);
  double percent = static_cast<double>(points.hit) * 100 / static_cast<double>(points.found);
  if (points.hit != 0) percent = std::max(percent, least_step);
  if (points.missed() != 0) percent = std::min(percent, 100 - least_step);
  char text[32];
  std::snprintf(text, sizeof text, "%.*f%%", decimals, percent);
  return text;
}

std::string summary_row(std::string_view label, covkit::tally points, std::string_view singular,
                        const summary_layout& layout) {
  const std::string start = concat("  ", label, std::string((layout.as_lcov2 ? 12 : 11) - label.size(), '.'), ": ");
  if (points.found == 0) return start + "no data found\n";
  return concat(start, rounded_rate(points, layout.decimals), " (", points.hit, " of ", points.found, ' ',
                points.found == 1 ? singular : label, ")\n");
}

/// Each kind of point has a column: a bar, a rate, a space and the number found.
constexpr std::size_t rate_width = 5;
using number_widths = std::array<std::size_t, 3>;
constexpr number_widths wide_numbers{6, 5, 6};
constexpr number_widths narrow_numbers{5, 3, 4};

constexpr std::size_t width_of_columns(const number_widths& numbers) {
  return 3 * (rate_width + 2) + numbers[0] + numbers[1] + numbers[2];
}

std::string rate_cell(covkit::tally points) {
  return flush_right(points.found == 0 ? "-" : points.missed() == 0 ? "100%" : rounded_rate(points), rate_width);
}

std::string number_cell(std::uint64_t number, std::size_t width) {
  for (const std::string_view unit : {"", "k", "M"}) {
    if (const std::string text = concat(number, unit); text.size() <= width) return flush_right(text, width);
    number /= 1000;
  }
  return flush_right("#", width);
}

/// The folder with the most files below it, the deepest among equals, that leaves their names short enough.
std::optional<std::string_view> common_heading(const covkit::coverage& data, const list_layout& layout) {
  struct below {
    std::size_t files = 0;
    std::size_t cut = 0;
  };
  const std::size_t room = layout.width - width_of_columns(narrow_numbers);
  std::map<std::string_view, below> folders;
  for (const covkit::file_view& file : data.files()) {
    for (std::size_t slash = file.path.find('/'); slash != std::string_view::npos;
         slash = file.path.find('/', slash + 1)) {
      const std::string_view folder = file.path.substr(0, std::max<std::size_t>(slash, 1));
      below& tally = folders[folder];
      ++tally.files;
      if (file.path.size() > folder.size() + 1 + room) ++tally.cut;
    }
  }
  std::optional<std::string_view> best;
  std::pair<std::size_t, std::size_t> best_rank;
  for (const auto& [folder, tally] : folders) {
    const std::pair rank(tally.files, folder.size());
    if (rank <= best_rank || 100 * tally.cut > layout.most_cut_percent * tally.files) continue;
    best = folder;
    best_rank = rank;
  }
  return best;
}

struct list_row {
  /// The folder that it stands under, if the list has headings.
  std::optional<std::string_view> heading;
  std::string name;
  covkit::totals sum;
};

std::vector<list_row> list_rows(const covkit::coverage& data, const list_layout& layout) {
  const std::optional<std::string_view> common = common_heading(data, layout);
  std::vector<list_row> rows;
  for (const covkit::file_view& file : data.files()) {
    list_row& row = rows.emplace_back(
        list_row{std::nullopt, printable(file.path), as_counted(covkit::summarize(file), layout.merges_instances)});
    if (layout.full_paths || common == "/") continue;
    const bool shares = common && file.path.starts_with(concat(*common, '/'));
    const std::size_t slash = shares ? common->size() : file.path.rfind('/');
    row.heading = file.path.substr(0, slash == std::string_view::npos ? 0 : slash);
    row.name = printable(file.path.substr(slash + 1));
  }
  return rows;
}

class list_table {
 public:
  list_table(const std::vector<list_row>& rows, const list_layout& layout) {
    for (const list_row& row : rows) names_ = std::max(names_, row.name.size());
    if (layout.full_paths) return;
    if (names_ + width_of_columns(wide_numbers) > layout.width) numbers_ = narrow_numbers;
    const std::size_t margin = std::clamp<std::size_t>(names_ / 2, 4, 8);
    names_ = std::min(names_ + margin, layout.width - width_of_columns(numbers_));
  }

  std::string head() const {
    constexpr std::string_view titles[] = {"Lines", "Functions", "Branches"};
    std::string upper = flush_left("", names_);
    std::string lower = flush_left("Filename", names_);
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      upper += '|' + flush_left(titles[i], rate_width + 1 + numbers_[i]);
      lower += "|Rate  " + flush_right("Num", numbers_[i]);
    }
    return concat(upper, '\n', lower, '\n', rule());
  }

  std::string file(const list_row& row) const { return flush_left(fitted(row.name), names_) + cells(row.sum); }
  std::string foot(const covkit::totals& sum) const { return rule() + flush_right("Total:", names_) + cells(sum); }

 private:
  std::string rule() const { return std::string(names_ + width_of_columns(numbers_), '=') + '\n'; }

  /// A long name loses its middle.
  std::string fitted(std::string_view name) const {
    if (name.size() <= names_) return std::string(name);
    const std::size_t kept = names_ - 3;
    return concat(name.substr(0, kept - kept / 2), "...", name.substr(name.size() - kept / 2));
  }

  std::string cells(const covkit::totals& sum) const {
    const covkit::tally kinds[] = {sum.lines, sum.instances, sum.branches};
    std::string text;
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      text += concat('|', rate_cell(kinds[i]), ' ', number_cell(kinds[i].found, numbers_[i]));
    }
    return text + '\n';
  }

  std::size_t names_ = std::string_view("Filename").size();
  number_widths numbers_ = wide_numbers;
};

}  // namespace

std::string summary_text(const covkit::totals& sum, std::size_t source_files, const summary_layout& layout) {
  std::string text = layout.as_lcov2 ? concat("  source files: ", source_files, '\n') : "";
  text += summary_row("lines", sum.lines, "line", layout);
  if (layout.functions) text += summary_row("functions", sum.instances, "function", layout);
  if (layout.branches) text += summary_row("branches", sum.branches, "branch", layout);
  if (layout.conditions) text += summary_row("conditions", sum.conditions, "condition", layout);
  return text;
}

covkit::result<std::string> list_text(const covkit::coverage& data, const list_layout& layout) {
  if (layout.width <= 40) {
    return covkit::error{covkit::error_code::argument,
                         concat("lcov_list_width: expected more than 40, found ", layout.width)};
  }
  const std::vector<list_row> rows = list_rows(data, layout);
  const list_table table(rows, layout);
  std::string text = table.head();
  std::optional<std::string_view> heading;
  covkit::totals sum;
  for (const list_row& row : rows) {
    if (row.heading != heading) text += concat(heading ? "\n[" : "[", printable(*row.heading), "/]\n");
    heading = row.heading;
    text += table.file(row);
    sum += row.sum;
  }
  return text + table.foot(sum);
}

}  // namespace cli::lcov
