// Deals the regions of matched functions out to their source files.
//
// After run(), each of sources() can be finished on its own, in any order and on any thread.
// They borrow from the resolver, which keeps its mappings alive.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/format/llvm/detail/function_matcher.hpp>
#include <covkit/format/llvm/detail/source_sums.hpp>

namespace covkit::detail::covmap {

class resolver {
 public:
  using path_filter = std::function<bool(std::string_view path)>;

  resolver(std::vector<sided_mapping> mappings, counter_table counts, match_rules rules)
      : matcher_(std::move(mappings), std::move(counts), std::move(rules)), slots_(matcher_.mappings().size()) {}

  /// Call it once. `wanted` is asked once about each path that some function has.
  result<void> run(const path_filter& wanted = {}) {
    for (;;) {
      COVKIT_ASSIGN(const matched_function* function, matcher_.next());
      if (function == nullptr) break;
      if (find_sources(*function, wanted)) add(*function);
    }
    for (const auto& [path, sums] : by_path_) {
      if (sums) sources_.push_back(&*sums);
    }
    COVKIT_TRY(check_lines());
    succeeded_ = true;
    return {};
  }

  bool succeeded() const noexcept { return succeeded_; }
  /// Sorted by path.
  const std::vector<const source_sums*>& sources() const noexcept { return sources_; }
  const counter_table& counters() const noexcept { return matcher_.counters(); }
  /// How many functions have their counters in the profile.
  std::size_t found() const noexcept { return matcher_.found(); }
  const llvm::resolve_options& options() const noexcept { return matcher_.options(); }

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
    std::vector<std::optional<source_sums>*>& slots = slots_[function.source];
    slots.resize(function.storage->paths.size());
    files_.clear();
    bool any = false;
    for (const mapped_file& file : function.map->files) {
      std::optional<source_sums>*& slot = slots[file.path];
      if (slot == nullptr) {
        const auto [at, fresh] = by_path_.try_emplace(function.storage->paths[file.path]);
        if (fresh && (!wanted || wanted(at->first))) at->second = source_sums{at->first};
        slot = &at->second;
      }
      files_.push_back({*slot ? &**slot : nullptr});
      any |= slot->has_value();
    }
    return any;
  }

  void add(const matched_function& function) {
    add_function(function);
    if (function.repeat) return;
    add_regions(function);
    if (files_.size() > 1) add_expanded_branches(function);
    if (!function.decisions.empty()) add_decisions(function);
  }

  void add_function(const matched_function& from) {
    const function_map& map = *from.map;
    const std::optional<std::size_t> entry = entry_region(map);
    if (files_[0].sums == nullptr || !entry) return;
    function key{.name = from.name, .start_line = line_at(map.regions[*entry].start), .side = from.side};
    // rustc gives a function no region that spans it.
    for (std::uint32_t i = 0; i < map.files[0].end_region; ++i) {
      if (map.regions[i].kind != region_kind::skipped)
        key.end_line = std::max(key.end_line, line_at(map.regions[i].end));
    }
    files_[0].sums->functions.push(key, from.repeat ? 0 : files_[0].sums->clamp(from.counts[*entry].count));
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
    for (auto id = map.outside_in.rbegin(); id != map.outside_in.rend(); ++id) {
      const std::uint32_t use = map.files[*id].expansion;
      if (use != none) files_[map.regions[use].file].leads_to_branch |= files_[*id].leads_to_branch;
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
        file.sums->decisions.add(key, i, is_constant(map.regions[each.region]), each.independent);
      }
    }
  }

  /// A few bytes can declare a region of billions of lines, and each of those would take memory.
  result<void> check_lines() const {
    constexpr std::uint64_t free_per_region = 256;
    const std::uint64_t most = options().limits.declared_items;
    std::uint64_t declared = 0;
    for (const source_sums* sums : sources_) {
      for (const counted_range& range : sums->ranges.ranges()) {
        const std::uint64_t lines = line_at(range.end) - line_at(range.start);
        if (range.kind != region_kind::skipped && lines > free_per_region) declared += lines;
        if (declared <= most) continue;
        return past_limit(concat("the number of lines that regions span, with ", lines, " from line ",
                                 line_at(range.start), " of ", printable(sums->path), ","),
                          "declared_items", most);
      }
    }
    return {};
  }

  function_matcher matcher_;
  /// Nothing for a path that is not wanted.
  std::map<std::string_view, std::optional<source_sums>> by_path_;
  /// For each path of each mapping, its place in by_path_ once that is known.
  std::vector<std::vector<std::optional<source_sums>*>> slots_;
  std::vector<file_state> files_;
  std::vector<const source_sums*> sources_;
  bool succeeded_ = false;
};

}  // namespace covkit::detail::covmap
