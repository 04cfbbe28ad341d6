// Deals the regions of matched functions out to the sums of their source files, which borrow from the mappings.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <covkit/resolve/detail/function_matcher.hpp>
#include <covkit/resolve/detail/sheets.hpp>

namespace covkit::detail::covmap {

/// Which source files are asked for: one, those that are marked, or all.
struct path_choice {
  std::uint32_t only = none;
  std::vector<bool> marked = {};

  bool operator()(std::uint32_t path) const { return only != none ? path == only : marked.empty() || marked[path]; }
};

class region_dealer {
 public:
  region_dealer(sheet_set& into, const path_choice& wanted, bool with_regions) noexcept
      : sheets_(into), wanted_(wanted), with_regions_(with_regions) {}

  void deal(const matched_function& function) {
    find_sources(function);
    add_function(function);
    add_regions(function);
    if (files_.size() > 1) add_expanded_branches(function);
    if (!function.decisions.empty()) add_decisions(function);
    if (with_regions_) add_code_regions(function);
  }

 private:
  /// One of the current function's files.
  struct file_state {
    /// Null if its path is not wanted.
    source_sums* sums = nullptr;
    bool leads_to_branch = false;
    /// Whether it is expanded from the main file, and then its node among that file's branches.
    bool below_main = false;
    std::uint32_t node = none;
    std::uint64_t route = 0;
    /// The outermost expansion that leads to it. Null for a file that is not expanded.
    const mapped_region* use = nullptr;
  };

  struct recent_source {
    std::uint32_t path = none;
    source_sums* sums = nullptr;
  };

  void find_sources(const matched_function& function) {
    files_.clear();
    if (function.sheet != recent_sheet_) recent_.fill({});
    recent_sheet_ = function.sheet;
    for (const mapped_file& file : function.map->files) {
      const std::uint32_t path = function.path_ids[file.path];
      recent_source& slot = recent_[path % recent_.size()];
      if (slot.path != path) {
        slot = {path, wanted_(path) ? &sheets_.at({path, function.sheet}, function.storage->input) : nullptr};
      }
      files_.push_back({slot.sums});
    }
  }

  void add_function(const matched_function& from) {
    const function_map& map = *from.map;
    const std::optional<std::size_t> entry = entry_region(map);
    if (files_[0].sums == nullptr || !entry) return;
    function key{.name = from.name,
                 .start_line = line_at(map.regions[*entry].start),
                 .side = from.side,
                 .start_column = column_at(map.regions[*entry].start)};
    // rustc gives a function no region that spans it.
    for (std::uint32_t i = 0; i < map.files[0].end_region; ++i) {
      if (map.regions[i].kind == region_kind::skipped) continue;
      key.end_line = std::max(key.end_line, line_at(map.regions[i].end));
    }
    files_[0].sums->functions.push(key, files_[0].sums->clamp(from.counts[*entry].count));
  }

  static bool is_listed_branch(const mapped_region& region) noexcept {
    return is_two_way(region.kind) && (region.count != 0 || region.false_count != 0);
  }

  void add_regions(const matched_function& function) {
    const function_map& map = *function.map;
    if (run_.size() < map.regions.size()) run_.resize(map.regions.size());
    for (std::size_t id = 0; id < files_.size(); ++id) {
      file_state& file = files_[id];
      std::size_t size = 0;
      for (std::uint32_t i = map.files[id].first_region; i < map.files[id].end_region; ++i) {
        const mapped_region& region = map.regions[i];
        if (covers_text(region.kind)) {
          run_[size++] = {region.start, region.end, function.counts[i].count, region.kind};
        } else if (is_listed_branch(region)) {
          file.leads_to_branch = true;
          if (file.sums == nullptr) continue;
          branch_sums& branches = file.sums->branches;
          branches.add(branches.node(none, region.start, region.end), function.counts[i], senses_of(region));
        }
      }
      if (file.sums != nullptr) file.sums->ranges.add({run_.data(), size});
    }
  }

  /// A branch in a macro is listed a second time, on the line where the function uses the macro.
  void add_expanded_branches(const matched_function& function) {
    const function_map& map = *function.map;
    file_state& main = files_[map.outside_in.front()];
    if (main.sums == nullptr) return;
    for (std::size_t left = map.outside_in.size(); left != 0; --left) {
      const std::uint32_t id = map.outside_in[left - 1];
      const std::uint32_t use = map.files[id].expansion;
      if (use != none) files_[map.regions[use].file].leads_to_branch |= files_[id].leads_to_branch;
    }
    main.below_main = true;
    for (const std::uint32_t id : map.outside_in) {
      const mapped_file& file = map.files[id];
      if (file.expansion == none || !files_[id].leads_to_branch) continue;
      const mapped_region& use = map.regions[file.expansion];
      if (!files_[use.file].below_main) continue;
      files_[id].below_main = true;
      files_[id].node = main.sums->branches.node(files_[use.file].node, use.start, use.end);
      for (std::uint32_t i = file.first_region; i < file.end_region; ++i) {
        if (!is_listed_branch(map.regions[i])) continue;
        main.sums->branches.add(files_[id].node, function.counts[i], senses_of(map.regions[i]));
      }
    }
  }

  void trace_routes(const function_map& map) noexcept {
    for (const std::uint32_t id : map.outside_in) {
      if (map.files[id].expansion == none) continue;
      const mapped_region& use = map.regions[map.files[id].expansion];
      files_[id].route = mix(files_[use.file].route, use.start);
      files_[id].use = files_[use.file].use != nullptr ? files_[use.file].use : &use;
    }
  }

  /// All count for the function's own file, so those of a macro stand where the function uses it.
  void add_code_regions(const matched_function& function) {
    const function_map& map = *function.map;
    const std::uint32_t main = map.outside_in.front();
    source_sums* const sums = files_[main].sums;
    if (sums == nullptr || map.files[main].first_region == map.files[main].end_region) return;
    const mapped_region& first = map.regions[map.files[main].first_region];
    trace_routes(map);
    points_.clear();
    for (std::size_t i = 0; i < function.counts.size(); ++i) {
      const mapped_region& region = map.regions[i];
      if (region.kind != region_kind::code) continue;
      const mapped_region& top = files_[region.file].use != nullptr ? *files_[region.file].use : region;
      const mapped_region& at = top.file == main ? top : first;
      instances::add_point(points_, {line_at(at.start), column_at(at.start), line_at(at.end), column_at(at.end)}, 0,
                           sums->clamp(function.counts[i].count));
    }
    instances::rank_points(points_);
    sums->regions.add(line_at(first.start), column_at(first.start), points_);
  }

  /// A condition is listed on the first line of its decision, so only one that starts there has columns.
  column_range columns_in(const mapped_region& decision, const mapped_region& condition,
                          const function_map& map) const {
    const mapped_region* at = &condition;
    if (at->file != decision.file && map.files[at->file].expansion != none) {
      const mapped_region* const top = files_[at->file].use;
      at = top->file == decision.file ? top : &map.regions[map.files[at->file].expansion];
    }
    if (at->file != decision.file || line_at(at->start) != line_at(decision.start)) return {};
    return columns_between(at->start, at->end);
  }

  void add_decisions(const matched_function& function) {
    const function_map& map = *function.map;
    trace_routes(map);
    const std::string_view user = function.storage->paths[map.files[map.outside_in.front()].path];
    const mapped_region* before = nullptr;
    std::uint32_t ordinal = 0;
    for (const solved_decision& decision : function.decisions) {
      const mapped_region& whole = map.regions[decision.region];
      ordinal = before != nullptr && before->file == whole.file && before->start == whole.start ? ordinal + 1 : 0;
      before = &whole;
      const file_state& file = files_[whole.file];
      if (file.sums == nullptr) continue;
      const decision_key key{line_at(whole.start), whole.number, whole.start, whole.end, user, file.route, ordinal};
      for (std::size_t i = 0; i < decision.conditions.size(); ++i) {
        const solved_condition& each = decision.conditions[i];
        const mapped_region& part = map.regions[each.region];
        file.sums->decisions.add(key, i, {each.independent ? 1U : 0U, is_constant(part), columns_in(whole, part, map)});
      }
    }
  }

  sheet_set& sheets_;
  const path_choice& wanted_;
  bool with_regions_;
  std::vector<file_state> files_;
  std::vector<counted_range> run_;
  std::vector<instances::point> points_;
  /// Functions use the same few headers over and over, so this spares most look-ups.
  std::array<recent_source, 256> recent_ = {};
  sheet_id recent_sheet_;
};

}  // namespace covkit::detail::covmap
