// What all functions say about one source file, added up as it arrives.
//
// Instances of a template and uses of a macro repeat the same ranges, so memory follows the source
// and not the number of instances. Names and paths are borrowed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/format/llvm/detail/line_counts.hpp>
#include <covkit/model/detail/instance_sums.hpp>
#include <covkit/resolve/detail/range_sums.hpp>

namespace covkit::detail::covmap {

/// The text of a condition, or of the use of a macro. It must end where it starts or later.
constexpr column_range columns_between(position start, position end) noexcept {
  return column_range::of(column_at(start), column_at(end), line_at(end) - line_at(start));
}

/// The ways out of a condition that some instance of it can take. The compiler has folded the others.
using live_senses = std::uint8_t;
inline constexpr live_senses can_be_true = 1;
inline constexpr live_senses can_be_false = 2;

constexpr live_senses senses_of(const mapped_region& branch) noexcept {
  return static_cast<live_senses>((branch.count != 0 ? can_be_true : 0) | (branch.false_count != 0 ? can_be_false : 0));
}

/// llvm-cov knows a branch by a list of places: its own start, or the starts of the expansions that
/// lead to it. The lists share their beginnings, so they are kept as a tree.
class branch_sums {
 public:
  /// A node without its counts, in a list that has each parent before its children.
  struct outline_node {
    /// That of its topmost ancestor.
    std::uint32_t line = 0;
    std::uint32_t depth = 0;
    position place = 0;
    position end = 0;
    /// 0 if it only leads to branches.
    live_senses senses = 0;
  };

  /// The node for the list of `parent` and then `place`, whose text ends at `end`. The empty list is `none`.
  std::uint32_t node(std::uint32_t parent, position place, position end) {
    const std::uint64_t hash = mix(place, parent);
    const auto same = index_.find_or_insert(
        hash, nodes_.size(), [&](std::size_t at) { return nodes_[at].place == place && nodes_[at].parent == parent; });
    if (same) {
      nodes_[*same].end = std::max(nodes_[*same].end, end);
      return static_cast<std::uint32_t>(*same);
    }
    nodes_.push_back({.place = place, .end = end, .parent = parent});
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }

  void add(std::uint32_t node, const region_counts& counts, live_senses senses) noexcept {
    region_counts& sum = nodes_[node].sum;
    sum = {sum.count + counts.count, sum.false_count + counts.false_count};
    nodes_[node].senses |= senses;
  }

  void absorb(const branch_sums& other) {
    std::vector<std::uint32_t> here;  // A parent always comes before its children.
    for (const tree_node& each : other.nodes_) {
      here.push_back(node(each.parent == none ? none : here[each.parent], each.place, each.end));
      add(here.back(), each.sum, each.senses);
    }
  }

  /// Sorted by line.
  std::vector<outline_node> outline() const {
    std::vector<outline_node> list;
    std::vector<std::uint32_t> depths(nodes_.size());
    for (const std::uint32_t index : in_order()) {
      const tree_node& at = nodes_[index];
      if (at.parent != none) depths[index] = depths[at.parent] + 1;
      list.push_back(
          {at.parent == none ? line_at(at.place) : list.back().line, depths[index], at.place, at.end, at.senses});
    }
    return list;
  }

  /// Adds the branches of whole lines of an outline, as never reached.
  void add_blanks(std::span<const outline_node> lines) {
    std::vector<std::uint32_t> ancestors;
    for (const outline_node& each : lines) {
      ancestors.resize(each.depth);
      ancestors.push_back(node(ancestors.empty() ? none : ancestors.back(), each.place, each.end));
      add(ancestors.back(), {}, each.senses);
    }
  }

  /// The k-th branch of a line is block k, with the ids 2k for true and 2k+1 for false. One in a macro has the columns
  /// of the macro's use.
  void write(count_clamp& clamp, file_builder& into) const {
    branch key;
    for (const std::uint32_t index : in_order()) {
      const tree_node& at = nodes_[index];
      if (at.parent == none) {
        if (line_at(at.place) != key.line) key = {.line = line_at(at.place)};
        key.columns = columns_between(at.place, at.end);
      }
      if (at.senses == 0) continue;
      key.evaluated = at.sum.count != wide_count{} || at.sum.false_count != wide_count{};
      for (const bool when_true : {true, false}) {
        key.id = 2 * key.block + (when_true ? 0 : 1);
        key.sense = when_true ? branch_sense::when_true : branch_sense::when_false;
        key.folded = (at.senses & (when_true ? can_be_true : can_be_false)) == 0;
        into.add(key, clamp(when_true ? at.sum.count : at.sum.false_count));
      }
      ++key.block;
    }
  }

 private:
  struct tree_node {
    position place = 0;
    position end = 0;
    std::uint32_t parent = none;
    live_senses senses = 0;
    region_counts sum = {};
  };

  /// Each node before its children, and siblings by place.
  std::vector<std::uint32_t> in_order() const {
    std::vector<std::uint32_t> backwards(nodes_.size());
    std::iota(backwards.begin(), backwards.end(), 0U);
    std::sort(backwards.begin(), backwards.end(), [&](std::uint32_t a, std::uint32_t b) {
      return std::tie(nodes_[a].parent, nodes_[b].place) < std::tie(nodes_[b].parent, nodes_[a].place);
    });
    std::vector<std::uint32_t> order;
    std::vector<std::uint32_t> waiting;
    for (std::uint32_t parent = none;; waiting.pop_back()) {
      auto child = std::partition_point(backwards.begin(), backwards.end(),
                                        [&](std::uint32_t at) { return nodes_[at].parent < parent; });
      for (; child != backwards.end() && nodes_[*child].parent == parent; ++child) waiting.push_back(*child);
      if (waiting.empty()) return order;
      parent = waiting.back();
      order.push_back(parent);
    }
  }

  std::vector<tree_node> nodes_;
  hash_index index_;
};

/// Equal for the instances of one decision in a template. A decision in a macro is another one for each use.
struct decision_key {
  std::uint32_t line = 0;
  std::uint32_t size = 0;
  position start = 0;
  position end = 0;
  /// The function's file, and a digest of the expansions that lead from there to the decision.
  std::string_view user = {};
  std::uint64_t route = 0;
  /// Tells apart the arguments of a variadic macro, which all have one extent.
  std::uint32_t ordinal = 0;

  friend bool operator<(const decision_key& a, const decision_key& b) noexcept {
    return std::tie(a.line, a.size, a.start, a.end, a.user, a.route, a.ordinal) <
           std::tie(b.line, b.size, b.start, b.end, b.user, b.route, b.ordinal);
  }
};

class decision_sums {
 public:
  struct condition_sum {
    /// In how many instances it is covered.
    std::uint64_t shown = 0;
    bool constant = true;
    column_range columns = {};
  };

  void add(const decision_key& key, std::size_t index, const condition_sum& more) {
    std::vector<condition_sum>& conditions = decisions_[key];
    conditions.resize(key.size);
    conditions[index].constant &= more.constant;
    conditions[index].shown += more.shown;
    unite(conditions[index].columns, more.columns);
  }

  void absorb(const decision_sums& other) {
    for (const auto& [key, conditions] : other.decisions_) {
      for (std::size_t i = 0; i < conditions.size(); ++i) add(key, i, conditions[i]);
    }
  }

  /// Adds the decisions that `other` has on some lines, as not covered.
  void add_blanks(const decision_sums& other, std::uint32_t first_line, std::uint32_t last_line) {
    const auto end = other.decisions_.end();
    for (auto at = other.decisions_.lower_bound({first_line}); at != end && at->first.line <= last_line; ++at) {
      for (std::size_t i = 0; i < at->second.size(); ++i) {
        add(at->first, i, {0, at->second[i].constant, at->second[i].columns});
      }
    }
  }

  /// A tracefile knows a decision only by its line and size, so a second one goes on with the
  /// indexes where the first stopped. An independence pair shows both senses of its condition.
  void write(string_arena& texts, file_builder& into) const {
    condition key;
    for (const auto& [decision, conditions] : decisions_) {
      if (decision.line != key.line || decision.size != key.group_size) key = {decision.line, decision.size};
      for (std::size_t i = 0; i < conditions.size(); ++i, ++key.index) {
        key.text = texts.keep(concat('C', i + 1, " of decision ", decision.line, ':', column_at(decision.start)));
        key.unreachable = conditions[i].constant;
        key.columns = conditions[i].columns;
        for (const bool sense : {true, false}) {
          key.sense = sense;
          into.add(key, conditions[i].shown);
        }
      }
    }
  }

 private:
  std::map<decision_key, std::vector<condition_sum>> decisions_;
};

struct source_sums {
  column<function> functions = {};
  /// What it took to bring the counts of the functions into range.
  count_clamp clamp = {};
  range_sums ranges = {};
  /// These are only some of the file's functions, and others have later ranges.
  bool goes_on = false;
  branch_sums branches = {};
  decision_sums decisions = {};
  instances::function_sums regions = {};
};

inline void absorb(source_sums& into, const source_sums& other) {
  for (std::size_t i = 0; i < other.functions.size(); ++i) {
    into.functions.push(other.functions.keys[i], other.functions.counts[i]);
  }
  into.clamp.negative |= other.clamp.negative;
  into.clamp.saturated |= other.clamp.saturated;
  into.ranges.absorb(other.ranges);
  into.branches.absorb(other.branches);
  into.decisions.absorb(other.decisions);
  into.regions.absorb(other.regions);
}

}  // namespace covkit::detail::covmap
