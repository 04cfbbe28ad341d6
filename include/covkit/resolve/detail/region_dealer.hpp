// Deals the regions of matched functions out to the sums of their source files, which borrow from the mappings.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/resolve/detail/function_matcher.hpp>
#include <covkit/resolve/detail/source_sums.hpp>

namespace covkit::detail::covmap {

using path_filter = std::function<bool(std::string_view path)>;
/// Nothing for a path that is not wanted.
using sums_by_path = std::map<std::string_view, std::optional<source_sums>>;

class region_dealer {
 public:
  explicit region_dealer(sums_by_path& into) noexcept : by_path_(into) {}

  /// `wanted` is asked once about each path.
  void deal(const matched_function& function, const path_filter& wanted) {
    if (!find_sources(function, wanted)) return;
    add_function(function);
    add_regions(function);
    if (files_.size() > 1) add_expanded_branches(function);
    if (!function.decisions.empty()) add_decisions(function);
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
  };

  /// False if no file of the function is wanted.
  bool find_sources(const matched_function& function, const path_filter& wanted) {
    if (std::exchange(slots_of_, function.storage) != function.storage) {
      slots_.assign(function.storage->paths.size(), nullptr);
    }
    files_.clear();
    bool any = false;
    for (const mapped_file& file : function.map->files) {
      std::optional<source_sums>*& slot = slots_[file.path];
      if (slot == nullptr) {
        const auto [at, fresh] = by_path_.try_emplace(function.storage->paths[file.path]);
        if (fresh && wanted(at->first)) at->second = source_sums{at->first};
        slot = &at->second;
      }
      files_.push_back({*slot ? &**slot : nullptr});
      any |= slot->has_value();
    }
    return any;
  }

  void add_function(const matched_function& from) {
    const function_map& map = *from.map;
    const std::optional<std::size_t> entry = entry_region(map);
    if (files_[0].sums == nullptr || !entry) return;
    function key{.name = from.name, .start_line = line_at(map.regions[*entry].start), .side = from.side};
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
    for (std::size_t i = 0; i < function.counts.size(); ++i) {
      const mapped_region& region = function.map->regions[i];
      file_state& file = files_[region.file];
      file.leads_to_branch |= is_listed_branch(region);
      if (file.sums == nullptr) continue;
      if (covers_text(region.kind)) {
        file.sums->ranges.add({region.start, region.end, function.counts[i].count, region.kind});
      } else if (is_listed_branch(region)) {
        file.sums->branches.add(file.sums->branches.node(none, region.start), function.counts[i]);
      }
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
      files_[id].node = main.sums->branches.node(files_[use.file].node, use.start);
      for (std::uint32_t i = file.first_region; i < file.end_region; ++i) {
        if (is_listed_branch(map.regions[i])) main.sums->branches.add(files_[id].node, function.counts[i]);
      }
    }
  }

  void trace_routes(const function_map& map) noexcept {
    for (const std::uint32_t id : map.outside_in) {
      if (map.files[id].expansion == none) continue;
      const mapped_region& use = map.regions[map.files[id].expansion];
      files_[id].route = mix(files_[use.file].route, use.start);
    }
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
        file.sums->decisions.add(key, i, is_constant(map.regions[each.region]), each.independent ? 1 : 0);
      }
    }
  }

  sums_by_path& by_path_;
  /// For each path of the current mapping, its place in by_path_ once that is known.
  std::vector<std::optional<source_sums>*> slots_;
  const mapping_storage* slots_of_ = nullptr;
  std::vector<file_state> files_;
};

}  // namespace covkit::detail::covmap
