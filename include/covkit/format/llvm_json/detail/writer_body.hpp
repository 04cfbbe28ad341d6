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

#include <covkit/core/detail/json_text.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/format/llvm_json/writer.hpp>
#include <covkit/model/totals.hpp>

namespace covkit::detail::llvm_export {

/// As LLVM writes the end of a region of whole lines.
inline constexpr std::uint32_t end_of_line = UINT32_MAX;

/// A region has one count, and a branch two.
struct counted_extent {
  code_region extent;
  std::uint64_t count = 0;
  std::uint64_t false_count = 0;
};

/// The format has only decisions of two ways. So the ways of a block are paired in order, and one that is left over has
/// a false side that is in no total, as LLVM writes a case of a switch.
inline std::vector<counted_extent> two_way_branches(column_view<branch> all) {
  std::vector<counted_extent> pairs;
  const branch* unpaired = nullptr;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const branch& key = all.keys[i];
    if (key.unreachable) continue;
    if (unpaired != nullptr && unpaired->line == key.line && unpaired->block == key.block) {
      (unpaired->sense == branch_sense::when_false ? pairs.back().count : pairs.back().false_count) = all.counts[i];
      unpaired = nullptr;
      continue;
    }
    unpaired = &key;
    const column_range& at = key.columns;
    pairs.push_back({at.start == 0 ? code_region{key.line, 1, key.line, end_of_line}
                                   : code_region{key.line, at.start, key.line + at.more_lines, at.end}});
    (key.sense == branch_sense::when_false ? pairs.back().false_count : pairs.back().count) = all.counts[i];
  }
  return pairs;
}

class export_printer {
 public:
  explicit export_printer(output_ref to) : out_(to) {}

  result<void> print(std::span<const file_view> files, const warning_handler& on_warning) {
    totals all;
    out_ << R"({"data":[{"files":[)";
    for (const file_view& file : files) all += print_file(file, &file == files.data());
    out_ << "\n],\"functions\":[";
    for (const file_view& file : files) print_functions(file);
    out_ << "\n],\"totals\":";
    print_summary(all);
    out_ << R"(}],"type":"llvm.coverage.json.export","version":"2.0.1"})" << '\n';
    if (all.conditions.found != 0) {
      warn(on_warning, warning_kind::dropped, "MC/DC conditions are left out of llvm-cov's JSON");
    }
    if (loose_regions_ != 0) {
      warn(on_warning, warning_kind::dropped,
           concat("llvm-cov's JSON lists regions by function, so ", counted(loose_regions_, "region"),
                  " outside any function can be in its totals only"));
    }
    return out_.flush();
  }

 private:
  struct listed_function {
    function key;
    std::uint64_t calls = 0;
    std::vector<counted_extent> regions = {};
    std::vector<counted_extent> branches = {};
  };

  enum : unsigned { code_kind = 0, gap_kind = 3, branch_kind_number = 4 };

  totals print_file(const file_view& file, bool is_first) {
    out_ << (is_first ? "\n" : ",\n") << "{\"branches\":[";
    print_extents(two_way_branches(file.branches), branch_kind_number);
    out_ << R"(],"expansions":[],"filename":)" << json_string(file.path) << ",\"segments\":[";
    for (std::size_t i = 0; i < file.lines.size(); ++i) {
      const std::uint32_t line = file.lines.keys[i];
      out_ << (i == 0 ? "[" : ",[") << line << ",1," << shown(file.lines.counts[i]) << ",true,true,false],[" << line
           << ',' << end_of_line << ",0,false,false,false]";
    }
    out_ << "],\"summary\":";
    const totals sum = summarize(file);
    print_summary(sum);
    out_ << '}';
    return sum;
  }

  /// Consumers hold counts as signed numbers, and the largest one stands for a count below zero.
  static std::uint64_t shown(std::uint64_t count) noexcept { return std::min<std::uint64_t>(count, INT64_MAX - 1); }

  void print_extents(std::span<const counted_extent> all, unsigned kind) {
    for (const counted_extent& each : all) {
      const code_region& at = each.extent;
      out_ << (&each == all.data() ? "[" : ",[") << at.line << ',' << at.column << ',' << std::max(at.line, at.end_line)
           << ',' << at.end_column << ',' << shown(each.count);
      if (kind == branch_kind_number) out_ << ',' << shown(each.false_count);
      out_ << ",0,0," << kind << ']';
    }
  }

  void print_summary(const totals& sum) {
    const auto print_tally = [this](std::string_view lead, tally of, bool with_missed) {
      constexpr std::uint64_t scale = 1'000'000;
      const std::uint64_t percent = of.found == 0 ? 0 : of.hit * 100 * scale / of.found;
      out_ << lead << "\":{\"count\":" << of.found << ",\"covered\":" << of.hit;
      if (with_missed) out_ << ",\"notcovered\":" << of.missed();
      out_ << ",\"percent\":" << percent / scale << '.' << std::to_string(scale + percent % scale).substr(1) << '}';
    };
    print_tally("{\"branches", sum.branches, true);
    print_tally(",\"functions", sum.functions, false);
    print_tally(",\"instantiations", sum.instances, false);
    print_tally(",\"lines", sum.lines, false);
    print_tally(",\"regions", sum.regions, true);
    out_ << '}';
  }

  static std::pair<std::uint32_t, std::uint32_t> start_of(const function& key) noexcept {
    return {key.start_line, std::max(key.start_column, 1U)};
  }

  /// Gives each point to the last function that started before it and has not ended. One of unknown end never does.
  /// Returns how many points are in none.
  static std::uint64_t deal(const std::vector<counted_extent>& points, std::vector<listed_function>& functions,
                            std::vector<counted_extent> listed_function::* into) {
    std::vector<listed_function*> open;
    std::uint64_t loose = 0;
    std::size_t next = 0;
    for (const counted_extent& each : points) {
      const code_region& at = each.extent;
      const std::pair start(at.line, at.column == 1 && at.end_column == end_of_line ? end_of_line : at.column);
      for (; next < functions.size() && start_of(functions[next].key) <= start; ++next) {
        const bool is_instance = next != 0 && start_of(functions[next - 1].key) == start_of(functions[next].key);
        if (!is_instance && functions[next].key.start_line != 0) open.push_back(&functions[next]);
      }
      while (!open.empty() && open.back()->key.end_line != 0 && open.back()->key.end_line < at.line) open.pop_back();
      if (open.empty()) {
        ++loose;
      } else {
        (open.back()->*into).push_back(each);
      }
    }
    return loose;
  }

  void print_functions(const file_view& file) {
    std::vector<listed_function> functions;
    for (std::size_t i = 0; i < file.functions.size(); ++i) {
      functions.push_back({file.functions.keys[i], file.functions.counts[i]});
    }
    std::sort(functions.begin(), functions.end(), [](const listed_function& a, const listed_function& b) {
      return std::pair(start_of(a.key), a.key.name) < std::pair(start_of(b.key), b.key.name);
    });
    std::vector<counted_extent> regions;
    for (std::size_t i = 0; i < file.regions.size(); ++i) {
      if (is_counted(file.regions.keys[i])) regions.push_back({file.regions.keys[i], file.regions.counts[i]});
    }
    loose_regions_ += deal(regions, functions, &listed_function::regions);
    deal(two_way_branches(file.branches), functions, &listed_function::branches);
    const std::string path = json_string(file.path);
    for (const listed_function& each : functions) {
      out_ << std::exchange(before_function_, ",\n") << "{\"branches\":[";
      print_extents(each.branches, branch_kind_number);
      out_ << "],\"count\":" << shown(each.calls) << ",\"filenames\":[" << path
           << "],\"name\":" << json_string(each.key.name) << ",\"regions\":[";
      // The first region says where a function is. If it has none there, a gap does so, which is in no total.
      const auto start = start_of(each.key);
      if (each.regions.empty() || std::pair(each.regions[0].extent.line, each.regions[0].extent.column) != start) {
        const counted_extent whole{{start.first, start.second, each.key.end_line, end_of_line}, each.calls};
        print_extents({&whole, 1}, gap_kind);
        if (!each.regions.empty()) out_ << ',';
      }
      print_extents(each.regions, code_kind);
      out_ << "]}";
    }
  }

  output_buffer out_;
  std::string_view before_function_ = "\n";
  std::uint64_t loose_regions_ = 0;
};

}  // namespace covkit::detail::llvm_export

COVKIT_API covkit::llvm_json::writer::writer(output_ref out, const write_options& options)
    : summing_writer({}, options.on_warning, [out, options](std::span<const file_view> files) {
        return detail::llvm_export::export_printer(out).print(files, options.on_warning);
      }) {}
