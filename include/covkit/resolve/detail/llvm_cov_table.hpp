// The tables of `llvm-cov report`. Scripts cut them by column, so the widths are that tool's.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/demangle.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/resolve/detail/llvm_cov_catalog.hpp>

namespace covkit::detail::llvm_export {

inline std::string right_aligned(std::string_view text, std::size_t width) {
  return concat(std::string(width - std::min(width, text.size()), ' '), text);
}

inline std::string two_decimals(double percent) {
  char digits[32];
  return {digits, std::to_chars(digits, digits + sizeof digits, percent, std::chars_format::fixed, 2).ptr};
}

/// A demangler leaves the file in front of a local function's name.
inline std::string shown_name(std::string_view name, bool demangled) {
  if (!demangled) return printable(name);
  return printable(concat(name.substr(0, name.size() - without_file_prefix(name).size()), demangle(name)));
}

class table_printer {
 public:
  table_printer(const catalog& from, output_ref to, const llvm_cov::table_options& options)
      : from_(from), out_(to), options_(options) {}

  result<void> print() {
    if (options_.by_function) {
      print_functions();
    } else {
      print_files();
    }
    return out_.flush();
  }

 private:
  /// Three columns: the points, the missed ones and the rate.
  struct column_group {
    tally totals::* points;
    std::string_view titles[3];
    std::size_t widths[3];
  };

  using row = std::pair<std::string, totals>;

  /// The length of the folders that all paths have in common, with the last separator.
  std::size_t common_folders() const {
    if (from_.chosen().size() < 2) return 0;
    std::string_view common = from_.path(from_.chosen().front());
    for (const std::uint32_t index : from_.chosen()) {
      const std::string_view path = from_.path(index);
      const auto end = std::mismatch(common.begin(), common.end(), path.begin(), path.end()).first;
      common = common.substr(0, static_cast<std::size_t>(end - common.begin()));
    }
    return common.rfind('/') + 1;
  }

  void print_files() {
    if (options_.regions) groups_.push_back({&totals::regions, {"Regions", "Missed Regions", "Cover"}, {12, 18, 10}});
    groups_.push_back({&totals::functions, {"Functions", "Missed Functions", "Executed"}, {12, 18, 10}});
    if (options_.instances) {
      groups_.push_back({&totals::instances, {"Instantiations", "Missed Insts.", "Executed"}, {16, 16, 10}});
    }
    groups_.push_back({&totals::lines, {"Lines", "Missed Lines", "Cover"}, {12, 18, 10}});
    if (options_.branches)
      groups_.push_back({&totals::branches, {"Branches", "Missed Branches", "Cover"}, {12, 18, 10}});
    if (options_.conditions) {
      groups_.push_back({&totals::conditions, {"MC/DC Conditions", "Missed Conditions", "Cover"}, {20, 21, 10}});
    }
    std::vector<row> rows;
    const std::size_t common = common_folders();
    for (const std::uint32_t path : from_.chosen()) {
      rows.emplace_back(printable(from_.path(path).substr(common)), from_.totals_of(path));
    }
    print_table("Filename", rows);
  }

  void print_functions() {
    groups_.push_back({&totals::regions, {"Regions", "Miss", "Cover"}, {10, 8, 8}});
    groups_.push_back({&totals::lines, {"Lines", "Miss", "Cover"}, {10, 8, 8}});
    if (options_.branches) groups_.push_back({&totals::branches, {"Branches", "Miss", "Cover"}, {10, 8, 8}});
    if (options_.conditions)
      groups_.push_back({&totals::conditions, {"MC/DC Conditions", "Miss", "Cover"}, {20, 8, 8}});
    std::string_view gap;
    for (const std::uint32_t path : from_.chosen()) {
      std::vector<row> rows;
      for (const solved_function* each : from_.listed_in(path)) {
        rows.emplace_back(shown_name(each->name, options_.demangle), each->sum);
      }
      out_ << std::exchange(gap, "\n") << "File '" << printable(from_.path(path)) << "':\n";
      print_table("Name", rows);
    }
  }

  void print_table(std::string_view title, std::span<const row> rows) {
    totals sum;
    bool has_empty_file = false;
    // As in llvm-cov, the first column never narrows from one table to the next.
    for (const row& each : rows) {
      name_width_ = std::max(name_width_, each.first.size());
      has_empty_file |= each.second.functions.found == 0;
      sum += each.second;
    }
    std::size_t width = name_width_;
    out_ << title << std::string(name_width_ - title.size(), ' ');
    for (const column_group& group : groups_) {
      for (std::size_t i = 0; i < 3; ++i) {
        out_ << right_aligned(group.titles[i], group.widths[i]);
        width += group.widths[i];
      }
    }
    const std::string rule = std::string(width, '-') + '\n';
    out_ << '\n' << rule;
    for (const row& each : rows) {
      if (each.second.functions.found != 0) print_row(each);
    }
    if (has_empty_file) out_ << "\nFiles which contain no functions:\n";
    for (const row& each : rows) {
      if (each.second.functions.found == 0) print_row(each);
    }
    out_ << rule;
    print_row({"TOTAL", sum});
  }

  void print_row(const row& each) {
    out_ << each.first << std::string(name_width_ - each.first.size(), ' ');
    for (const column_group& group : groups_) {
      const tally points = each.second.*group.points;
      const bool has_rate = points.found != 0 || options_.by_function;
      out_ << right_aligned(concat(points.found), group.widths[0])
           << right_aligned(concat(points.missed()), group.widths[1])
           << right_aligned(has_rate ? two_decimals(percent_of(points)) + '%' : "-", group.widths[2]);
    }
    out_ << '\n';
  }

  const catalog& from_;
  output_buffer out_;
  const llvm_cov::table_options& options_;
  std::vector<column_group> groups_;
  std::size_t name_width_ = 25;
};

}  // namespace covkit::detail::llvm_export
