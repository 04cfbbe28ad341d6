// The functions that a table lists, with what a change did to each.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <covkit/core/detail/demangle.hpp>
#include <covkit/model/functions.hpp>
#include <covkit/report/detail/short_name.hpp>
#include <covkit/report/detail/wording.hpp>

namespace covkit::detail::reports {

struct function_row {
  const compared_file* file = nullptr;
  source_function whole = {};
  /// Only the categories that make a report on a change list it: new, lost and gained.
  category_totals change = {};
};

/// Complexity is counted from branches, so without any it is unknown.
inline bool knows_complexity(const comparison& data) noexcept { return data.counts().branches.now().found != 0; }

/// With one decimal.
inline std::string risk_text(double risk) {
  const auto tenths = static_cast<std::uint64_t>(std::min(10 * risk + 0.5, 1e19));
  return concat(tenths / 10, '.', tenths % 10);
}

inline grade grade_of_risk(double risk) noexcept { return risk > 30 ? grade::low : grade::none; }

/// Without its parameters and template arguments. `name` is the demangled symbol.
inline std::string name_as_written(std::string_view symbol, const std::string& name) {
  if (name == without_file_prefix(symbol)) return name;
  const bool is_cpp = contains(name, "(") && !contains(name, "::<") && !name.starts_with('<');
  return is_cpp ? short_name(name) : without_generic_arguments(name);
}

inline std::string name_as_written(const function& key) { return name_as_written(key.name, demangle(key.name)); }

inline double highest_risk(const compared_file& file) {
  double highest = 0;
  if (file.now.executed_only) return highest;
  for (const source_function& each : list_functions(file.now)) highest = std::max(highest, each.risk());
  return highest;
}

/// Lists the functions as if just the points of this category had run.
inline void count_category(const compared_file& file, category which, std::vector<function_row>& rows) {
  file_view marked = file.now;
  std::array<std::vector<std::uint64_t>, point_kinds.size()> marks;
  for_each_kind([&](auto kind) {
    std::vector<std::uint64_t>& counts = marks[static_cast<std::size_t>(kind.id)];
    for (const category each : kind.of(file))
      counts.push_back(each == which || kind.id == point_kind::functions ? 1 : 0);
    kind.of(marked).counts = counts;
  });
  std::vector<source_function> functions = list_functions(marked);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    functions[i].points.functions = {};
    for_each_kind([&](auto kind) { kind.of(rows[i].change)[which] = kind.of(functions[i].points).hit; });
  }
}

/// By file and line. Of a change, only those that it affects.
inline std::vector<function_row> function_rows(const comparison& data) {
  std::vector<function_row> all;
  for (const compared_file& file : data.files()) {
    if (file.now.executed_only || (is_change(data) && !is_affected(file))) continue;
    std::vector<function_row> rows;
    for (source_function& each : list_functions(file.now)) rows.push_back({&file, std::move(each)});
    if (is_change(data)) {
      for (const category which : {category::new_covered, category::new_uncovered, category::lost, category::gained}) {
        count_category(file, which, rows);
      }
    }
    for (function_row& row : rows) {
      if (!is_change(data) || row.change != category_totals()) all.push_back(std::move(row));
    }
  }
  return all;
}

}  // namespace covkit::detail::reports
