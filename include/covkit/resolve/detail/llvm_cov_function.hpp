// Copies a matched function into llvm-cov's form, and works out the totals that llvm-cov gives it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <covkit/format/llvm_json/detail/listing.hpp>
#include <covkit/resolve/detail/function_matcher.hpp>
#include <covkit/resolve/detail/source_sums.hpp>

namespace covkit::detail::llvm_export {

struct solved_function : listed_function {
  /// For each of its files, an index into the sorted paths.
  std::vector<std::uint32_t> paths = {};
  /// The first file that is no macro's.
  std::uint32_t main_file = 0;
  /// Where it starts in that file. Functions with one start are instances of one another.
  covmap::position start = 0;
  totals sum = {};
  /// Its binary, and its place in there.
  std::pair<std::size_t, std::size_t> rank = {};
};

constexpr covmap::position place_of(std::uint32_t line, std::uint32_t column) noexcept {
  return std::uint64_t{line} << 32 | column;
}

inline covmap::counted_range range_of(const listed_region& region) noexcept {
  return {place_of(region.line, region.column),
          place_of(region.end_line, region.end_column),
          {0, region.count},
          static_cast<covmap::region_kind>(region.kind)};
}

/// Turns regions into segments, with sums that wrap around as llvm-cov's do. It keeps its memory between texts.
class region_flattener {
 public:
  void add(covmap::counted_range each) {
    each.count.high = 0;
    ranges_.push_back(each);
  }

  /// Of all that was added since the last call. The result is valid until the next one.
  std::span<const covmap::segment> take() {
    std::sort(ranges_.begin(), ranges_.end(), [](const auto& a, const auto& b) {
      return std::tie(a.start, b.end, a.kind) < std::tie(b.start, a.end, b.kind);
    });
    std::size_t kept = 0;
    for (const covmap::counted_range& each : ranges_) {
      if (kept == 0 || ranges_[kept - 1].start != each.start || ranges_[kept - 1].end != each.end) {
        ranges_[kept++] = each;
      } else if (ranges_[kept - 1].kind == each.kind) {
        ranges_[kept - 1].count.low += each.count.low;
      }
    }
    const std::span<const covmap::segment> segments = builder_.build({ranges_.data(), kept});
    ranges_.clear();
    return segments;
  }

 private:
  std::vector<covmap::counted_range> ranges_;
  covmap::segment_builder builder_;
};

class function_copier {
 public:
  /// Without `in_detail` the result has no regions, branches, decisions or file names.
  solved_function copy(const covmap::matched_function& from, std::span<const std::string_view> paths, bool in_detail) {
    const covmap::function_map& map = *from.map;
    solved_function to;
    to.name = from.name;
    to.main_file = map.outside_in.front();
    to.paths.reserve(map.files.size());
    for (const covmap::mapped_file& file : map.files) to.paths.push_back(from.path_ids[file.path]);
    copy_regions(from, paths[to.paths.front()]);
    if (!regions_.empty()) to.count = regions_.front().count;
    const std::span<const listed_region> own = in_file(regions_, to.main_file);
    if (!own.empty()) to.start = place_of(own.front().line, own.front().column);
    for (const covmap::solved_decision& each : from.decisions) to.decisions.push_back(copy_decision(from, each));
    to.sum = sum_up(to, map);
    if (!in_detail) {
      to.decisions = {};
      return to;
    }
    to.files.reserve(to.paths.size());
    for (const std::uint32_t path : to.paths) to.files.push_back(paths[path]);
    to.regions = regions_;
    to.branches = branches_;
    return to;
  }

  /// The first path, in sorted order, of a function with a count that wrapped around. Empty if there is none.
  std::string_view wrapped_path() const noexcept { return wrapped_path_; }

 private:
  static listed_region copy_region(const covmap::matched_function& from, std::size_t index) noexcept {
    const covmap::mapped_region& at = from.map->regions[index];
    return {covmap::line_at(at.start),
            covmap::column_at(at.start),
            covmap::line_at(at.end),
            covmap::column_at(at.end),
            from.counts[index].count.low,
            from.counts[index].false_count.low,
            at.file,
            at.kind == covmap::region_kind::expansion ? at.target : 0,
            static_cast<listed_kind>(at.kind),
            at.count == 0,
            at.false_count == 0};
  }

  void copy_regions(const covmap::matched_function& from, std::string_view path) {
    regions_.clear();
    branches_.clear();
    std::uint64_t overflow = 0;
    for (std::size_t i = 0; i < from.counts.size(); ++i) {
      const covmap::region_kind kind = from.map->regions[i].kind;
      if (kind == covmap::region_kind::decision) continue;
      (covmap::is_two_way(kind) ? branches_ : regions_).push_back(copy_region(from, i));
      overflow |= from.counts[i].count.high | from.counts[i].false_count.high;
    }
    if (overflow != 0 && (wrapped_path_.empty() || path < wrapped_path_)) wrapped_path_ = path;
  }

  static listed_decision copy_decision(const covmap::matched_function& from, const covmap::solved_decision& solved) {
    listed_decision to{copy_region(from, solved.region)};
    for (const covmap::test_vector& each : solved.vectors) to.vectors.push_back({{}, each.outcome});
    for (const covmap::solved_condition& each : solved.conditions) {
      const covmap::mapped_region& at = from.map->regions[each.region];
      to.conditions.push_back(
          {covmap::line_at(at.start), covmap::column_at(at.start), covmap::is_constant(at), each.independent});
      for (std::size_t i = 0; i < to.vectors.size(); ++i) to.vectors[i].values += solved.vectors[i].values[at.number];
    }
    return to;
  }

  /// Regions count wherever they are, branches in the main file and its macros, lines and decisions in that file alone.
  totals sum_up(const solved_function& function, const covmap::function_map& map) {
    const auto point = [](bool ran) { return tally{1, ran ? 1U : 0U}; };
    totals sum{.functions = point(function.count != 0), .instances = point(function.count != 0)};
    for (const listed_region& each : regions_) {
      if (each.kind == listed_kind::code) sum.regions += point(each.count != 0);
      if (each.file == function.main_file) flattener_.add(range_of(each));
    }
    covmap::for_each_line(flattener_.take(),
                          [&](std::uint32_t, covmap::wide_count n) { sum.lines += point(n.low != 0); });
    reached_.assign(map.files.size(), 0);
    for (const std::uint32_t file : map.outside_in) {
      const std::uint32_t site = map.files[file].expansion;
      const bool is_reached = site == covmap::none ? file == function.main_file : reached_[map.regions[site].file] != 0;
      reached_[file] = is_reached ? 1 : 0;
    }
    for (const listed_region& each : branches_) {
      if (reached_[each.file] == 0) continue;
      if (!each.true_folded) sum.branches += point(each.count != 0);
      if (!each.false_folded) sum.branches += point(each.false_count != 0);
    }
    for (const listed_decision& decision : function.decisions) {
      for (const decision_member& each : decision.conditions) {
        if (decision.extent.file == function.main_file && !each.constant) sum.conditions += point(each.independent);
      }
    }
    return sum;
  }

  std::vector<listed_region> regions_;
  std::vector<listed_region> branches_;
  std::vector<std::uint8_t> reached_;
  region_flattener flattener_;
  std::string_view wrapped_path_;
};

}  // namespace covkit::detail::llvm_export
