// One item of "functions" in llvm-cov's export, with the points of its macros moved to where it uses them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <covkit/codec/json_report.hpp>
#include <covkit/core/detail/hash_index.hpp>
#include <covkit/format/llvm_json/detail/waiting_sums.hpp>

namespace covkit::detail::llvm_export {

using instances::add_point;
using instances::point;
using instances::rank_points;

/// Why llvm-cov may have left a branch out of its totals. The export says only how many it left out.
/// All but the first come from the width of the condition's text, and the likelier ones are first.
enum class fold_hint : std::uint8_t {
  not_a_case,
  digit_in_macro,
  false_in_macro,
  digit,
  true_in_macro,
  true_word,
  false_word,
  none
};

/// What the index of a branch's point holds below its rank.
inline constexpr std::uint32_t hint_bits = 7;
inline constexpr std::uint32_t false_bit = 8;
static_assert((hint_bits | false_bit) < instances::rank_step);

/// llvm-cov writes the largest signed number for a count that went below zero.
inline std::uint64_t read_count(json_report& json) {
  const std::uint64_t count = json.count();
  if (count != INT64_MAX) return count;
  json.note(warning_kind::negative_count, "a negative count is read as 0");
  return 0;
}

/// Moves to the next field of a region or segment.
inline json_report& next_field(json_report& json) {
  if (!json.next_item()) json.lacks("a region or segment with more numbers");
  return json;
}

inline std::uint32_t read_field(json_report& json) { return next_field(json).integer<std::uint32_t>(); }

inline code_region read_extent(json_report& json) {
  json.open_array();
  return {read_field(json), read_field(json), read_field(json), read_field(json)};
}

class function_entry {
 public:
  /// These hold after read() has given a value.
  function key;
  std::uint64_t calls = 0;
  function_points points;

  /// Gives the path of the function's own file, unless no file of it is `wanted`.
  template <class Wanted>
  std::optional<std::string_view> read(json_report& json, const Wanted& wanted) {
    key = {};
    paths_.clear();
    listed_.clear();
    decisions_.clear();
    std::optional<std::uint64_t> count;
    bool keep = true;
    for (json.open_object(); const auto name = json.next_key();) {
      if (name == "name") {
        key.name = json.string();
      } else if (name == "count") {
        count = read_count(json);
      } else if (name == "filenames") {
        for (json.open_array(); json.next_item();) paths_.push_back(json.string());
        keep = std::any_of(paths_.begin(), paths_.end(), wanted);
      } else if (keep && (name == "regions" || name == "branches")) {
        read_regions(json, name == "branches");
      } else {
        json.skip();
      }
    }
    if (key.name.empty() || !count || paths_.empty()) json.lacks(R"(a function with "name", "count" and "filenames")");
    if (!json.ok() || !keep || !find_uses(json) || !place_regions()) return std::nullopt;
    calls = *count;
    place_branches();
    return paths_[own_file_];
  }

 private:
  enum : std::uint32_t { code_kind = 0, expansion_kind = 1, skipped_kind = 2 };

  struct listed_region {
    code_region extent;
    std::array<std::uint64_t, 2> counts = {};
    std::uint32_t file = 0;
    std::uint32_t expanded_file = 0;
    std::uint32_t kind = 0;
  };

  void read_regions(json_report& json, bool are_branches) {
    for (json.open_array(); json.next_item();) {
      listed_region& found = (are_branches ? decisions_ : listed_).emplace_back();
      if (!take_plain_region(json, are_branches, found)) found = read_region(json, are_branches);
      if (found.extent.end_line < found.extent.line) json.lacks("a region that starts before its end");
    }
  }

  static bool take_plain_region(json_report& json, bool is_branch, listed_region& into) noexcept {
    code_region& at = into.extent;
    if (is_branch) {
      return json.take_exactly("[", at.line, ",", at.column, ",", at.end_line, ",", at.end_column, ",", into.counts[0],
                               ",", into.counts[1], ",", into.file, ",", into.expanded_file, ",", into.kind, "]");
    }
    return json.take_exactly("[", at.line, ",", at.column, ",", at.end_line, ",", at.end_column, ",", into.counts[0],
                             ",", into.file, ",", into.expanded_file, ",", into.kind, "]");
  }

  static listed_region read_region(json_report& json, bool is_branch) {
    listed_region found{read_extent(json)};
    found.counts[0] = read_count(next_field(json));
    if (is_branch) found.counts[1] = read_count(next_field(json));
    found.file = read_field(json);
    found.expanded_file = read_field(json);
    found.kind = read_field(json);
    while (json.next_item()) json.skip();
    return found;
  }

  /// Finds the function's own file, and for each other one the outermost use that leads to it.
  bool find_uses(json_report& json) {
    const auto is_stray = [this](const listed_region& each) {
      return std::max(each.file, each.expanded_file) >= paths_.size();
    };
    if (std::any_of(listed_.begin(), listed_.end(), is_stray) ||
        std::any_of(decisions_.begin(), decisions_.end(), is_stray)) {
      json.lacks("a function whose regions lie in its \"filenames\"");
      return false;
    }
    uses_.assign(paths_.size(), nullptr);
    for (const listed_region& each : listed_) {
      if (each.kind == expansion_kind) uses_[each.expanded_file] = &each;
    }
    own_file_ = static_cast<std::size_t>(std::find(uses_.begin(), uses_.end(), nullptr) - uses_.begin());
    // Each pass halves the way to the top, and a loop of expansions never gets there.
    for (std::size_t reach = 1; reach < uses_.size(); reach *= 2) {
      for (const listed_region*& use : uses_) {
        if (use != nullptr && uses_[use->file] != nullptr) use = uses_[use->file];
      }
    }
    return own_file_ < uses_.size();
  }

  /// Null if no use leads to its file.
  const code_region* place_of(const listed_region& region) const noexcept {
    const listed_region* const top = region.file == own_file_ ? &region : uses_[region.file];
    return top != nullptr && top->file == own_file_ ? &top->extent : nullptr;
  }

  [[gnu::flatten]] bool place_regions() {
    const auto is_own = [this](const listed_region& each) { return each.file == own_file_; };
    const auto first = std::find_if(listed_.begin(), listed_.end(), is_own);
    if (first == listed_.end()) return false;
    key.start_line = points.line = first->extent.line;
    key.start_column = points.column = first->extent.column;
    points.regions.clear();
    for (const listed_region& each : listed_) {
      // rustc gives a function no region that spans it.
      if (is_own(each) && each.kind != skipped_kind) key.end_line = std::max(key.end_line, each.extent.end_line);
      if (each.kind != code_kind) continue;
      const code_region* const place = place_of(each);
      add_point(points.regions, place != nullptr ? *place : first->extent, 0, each.counts[0]);
    }
    rank_points(points.regions);
    return true;
  }

  static std::uint64_t hash_of(const listed_region& region) noexcept {
    const code_region& at = region.extent;
    return (std::uint64_t{at.line} << 32 | at.column) * 0x9e3779b97f4a7c15U +
           (std::uint64_t{region.file} << 32 ^ std::uint64_t{at.end_line} << 16 ^ at.end_column);
  }

  bool has_region(const listed_region& like) const {
    const auto same = [&](std::size_t at) {
      return listed_[at].file == like.file && listed_[at].extent == like.extent;
    };
    return by_extent_.find(hash_of(like), same).has_value();
  }

  fold_hint hint_of(const listed_region& decision, bool side) const {
    // A condition has a region of its own, and the label of a case has not.
    if (!has_region(decision)) return side ? fold_hint::none : fold_hint::not_a_case;
    const code_region& text = decision.extent;
    const std::size_t width = text.end_line == text.line ? text.end_column - text.column : 0;
    const bool in_macro = decision.file != own_file_;
    if (width == 1) return in_macro ? fold_hint::digit_in_macro : fold_hint::digit;
    if (width != std::string_view(side ? "false" : "true").size()) return fold_hint::none;
    if (side) return in_macro ? fold_hint::false_in_macro : fold_hint::false_word;
    return in_macro ? fold_hint::true_in_macro : fold_hint::true_word;
  }

  [[gnu::flatten]] void place_branches() {
    points.branches.clear();
    if (decisions_.empty()) return;
    by_extent_.reset(listed_.size());
    for (std::size_t i = 0; i < listed_.size(); ++i) {
      if (!has_region(listed_[i])) by_extent_.insert(hash_of(listed_[i]), i);
    }
    for (const listed_region& each : decisions_) {
      const code_region* const place = place_of(each);
      if (place == nullptr) continue;
      add_point(points.branches, *place, static_cast<std::uint32_t>(hint_of(each, true)), each.counts[0]);
      add_point(points.branches, *place, false_bit | static_cast<std::uint32_t>(hint_of(each, false)), each.counts[1]);
    }
    rank_points(points.branches);
  }

  std::vector<std::string_view> paths_;
  std::vector<listed_region> listed_;
  std::vector<listed_region> decisions_;
  std::vector<const listed_region*> uses_;
  std::size_t own_file_ = 0;
  hash_index by_extent_;
};

}  // namespace covkit::detail::llvm_export
