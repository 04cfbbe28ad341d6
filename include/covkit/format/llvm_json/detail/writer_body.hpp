// The definitions for writer.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <covkit/format/llvm_json/detail/printer.hpp>
#include <covkit/format/llvm_json/writer.hpp>
#include <covkit/model/totals.hpp>

namespace covkit::detail::llvm_export {

/// As LLVM writes the end of a region of whole lines.
inline constexpr std::uint32_t end_of_line = UINT32_MAX;

/// Consumers hold counts as signed numbers, and the largest one stands for a count below zero.
constexpr std::uint64_t as_exported(std::uint64_t count) noexcept {
  return std::min<std::uint64_t>(count, INT64_MAX - 1);
}

inline listed_region as_listed(const code_region& at, listed_kind kind, std::uint64_t count = 0) noexcept {
  return {.line = at.line,
          .column = at.column,
          .end_line = std::max(at.line, at.end_line),
          .end_column = at.end_column,
          .count = as_exported(count),
          .kind = kind};
}

/// The format has only decisions of two ways. So the ways of a block are paired in order, and one that is left over has
/// a false side that is in no total, as LLVM writes a case of a switch.
inline std::vector<listed_region> two_way_branches(column_view<branch> all) {
  std::vector<listed_region> pairs;
  const branch* unpaired = nullptr;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const branch& key = all.keys[i];
    const std::uint64_t count = as_exported(all.counts[i]);
    if (key.unreachable) continue;
    if (unpaired != nullptr && unpaired->line == key.line && unpaired->block == key.block) {
      (unpaired->sense == branch_sense::when_false ? pairs.back().count : pairs.back().false_count) = count;
      unpaired = nullptr;
      continue;
    }
    unpaired = &key;
    const column_range& at = key.columns;
    pairs.push_back(as_listed(at.start == 0 ? code_region{key.line, 1, key.line, end_of_line}
                                            : code_region{key.line, at.start, key.line + at.more_lines, at.end},
                              listed_kind::branch));
    (key.sense == branch_sense::when_false ? pairs.back().false_count : pairs.back().count) = count;
  }
  return pairs;
}

/// Lists coverage of any origin as llvm-cov would.
class coverage_lister {
 public:
  explicit coverage_lister(output_ref to) : printer_(to) {}

  result<void> print(std::span<const file_view> files, const warning_handler& on_warning) {
    totals all;
    for (const file_view& file : files) all += add_file(file);
    printer_.start_functions();
    for (const file_view& file : files) add_functions(file);
    if (std::exchange(all.conditions, {}).found != 0) {
      warn(on_warning, warning_kind::dropped, "MC/DC conditions are left out of llvm-cov's JSON");
    }
    if (loose_regions_ != 0) {
      warn(on_warning, warning_kind::dropped,
           concat("llvm-cov's JSON lists regions by function, so ", counted(loose_regions_, "region"),
                  " outside any function can be in its totals only"));
    }
    return printer_.finish(all);
  }

 private:
  struct keyed_function : listed_function {
    function key;
  };

  totals add_file(const file_view& file) {
    const std::vector<listed_region> branches = two_way_branches(file.branches);
    listed_text text{file.path};
    for (const listed_region& each : branches) text.branches.push_back(&each);
    for (std::size_t i = 0; i < file.lines.size(); ++i) {
      text.segments.push_back({file.lines.keys[i], 1, as_exported(file.lines.counts[i]), true, true});
      text.segments.push_back({file.lines.keys[i], end_of_line});
    }
    const totals sum = summarize(file);
    totals shown = sum;
    shown.conditions = {};
    printer_.add(text, shown);
    return sum;
  }

  static std::pair<std::uint32_t, std::uint32_t> start_of(const function& key) noexcept {
    return {key.start_line, std::max(key.start_column, 1U)};
  }

  /// Gives each point to the last function that started before it and has not ended. One of unknown end never does.
  /// Returns how many points are in none.
  static std::uint64_t deal(const std::vector<listed_region>& points, std::vector<keyed_function>& functions,
                            std::vector<listed_region> listed_function::* into) {
    std::vector<keyed_function*> open;
    std::uint64_t loose = 0;
    std::size_t next = 0;
    for (const listed_region& at : points) {
      const std::pair start(at.line, at.column == 1 && at.end_column == end_of_line ? end_of_line : at.column);
      for (; next < functions.size() && start_of(functions[next].key) <= start; ++next) {
        const bool is_instance = next != 0 && start_of(functions[next - 1].key) == start_of(functions[next].key);
        if (!is_instance && functions[next].key.start_line != 0) open.push_back(&functions[next]);
      }
      while (!open.empty() && open.back()->key.end_line != 0 && open.back()->key.end_line < at.line) open.pop_back();
      if (open.empty()) {
        ++loose;
      } else {
        (open.back()->*into).push_back(at);
      }
    }
    return loose;
  }

  void add_functions(const file_view& file) {
    std::vector<keyed_function> functions;
    functions.reserve(file.functions.size());
    for (std::size_t i = 0; i < file.functions.size(); ++i) {
      const function& key = file.functions.keys[i];
      functions.push_back({{key.name, as_exported(file.functions.counts[i]), {file.path}}, key});
    }
    std::sort(functions.begin(), functions.end(), [](const keyed_function& a, const keyed_function& b) {
      return std::pair(start_of(a.key), a.name) < std::pair(start_of(b.key), b.name);
    });
    std::vector<listed_region> regions;
    for (std::size_t i = 0; i < file.regions.size(); ++i) {
      if (is_counted(file.regions.keys[i]))
        regions.push_back(as_listed(file.regions.keys[i], listed_kind::code, file.regions.counts[i]));
    }
    loose_regions_ += deal(regions, functions, &listed_function::regions);
    deal(two_way_branches(file.branches), functions, &listed_function::branches);
    listed_region lead;
    for (keyed_function& each : functions) {
      // The first region says where a function is, and llvm2lcov wants that the same for all its instances. If it has
      // none there, a gap does so, which is in no total.
      const auto start = start_of(each.key);
      const auto is_at_start = [start](const listed_region& at) { return std::pair(at.line, at.column) == start; };
      const auto add_gap = [&each, start](std::uint32_t end_line, std::uint32_t end_column) {
        const code_region extent{start.first, start.second, end_line, end_column};
        each.regions.insert(each.regions.begin(), as_listed(extent, listed_kind::gap, each.count));
      };
      if (!each.regions.empty() && is_at_start(each.regions[0])) {
        lead = each.regions[0];
      } else {
        add_gap(each.key.end_line, end_of_line);
        if (is_at_start(lead)) add_gap(lead.end_line, lead.end_column);
      }
      printer_.add(each);
    }
  }

  json_printer printer_;
  std::uint64_t loose_regions_ = 0;
};

}  // namespace covkit::detail::llvm_export

COVKIT_API covkit::llvm_json::writer::writer(output_ref out, const write_options& options)
    : summing_writer({}, options.on_warning, [out, options](std::span<const file_view> files) {
        return detail::llvm_export::coverage_lister(out).print(files, options.on_warning);
      }) {}
