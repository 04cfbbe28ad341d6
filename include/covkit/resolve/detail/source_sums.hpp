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

namespace covkit::detail::covmap {

class range_sums {
 public:
  std::span<const counted_range> ranges() const noexcept { return ranges_; }

  void add(const counted_range& range) {
    const std::uint64_t hash = mix(range.start, range.end);
    const auto same = index_.find(hash, [&](std::size_t at) {
      return ranges_[at].start == range.start && ranges_[at].end == range.end && ranges_[at].kind == range.kind;
    });
    if (same) {
      ranges_[*same].count = ranges_[*same].count + range.count;
    } else {
      index_.insert(hash, ranges_.size());
      ranges_.push_back(range);
    }
  }

 private:
  std::vector<counted_range> ranges_;
  hash_index index_;
};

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
    bool is_branch = false;
  };

  /// The node for the list of `parent` and then `place`. The empty list is `none`.
  std::uint32_t node(std::uint32_t parent, position place) {
    const std::uint64_t hash = mix(place, parent);
    const auto same =
        index_.find(hash, [&](std::size_t at) { return nodes_[at].place == place && nodes_[at].parent == parent; });
    if (same) return static_cast<std::uint32_t>(*same);
    index_.insert(hash, nodes_.size());
    nodes_.push_back({.place = place, .parent = parent});
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }

  void add(std::uint32_t node, const region_counts& counts) noexcept {
    region_counts& sum = nodes_[node].sum;
    sum = {sum.count + counts.count, sum.false_count + counts.false_count};
    nodes_[node].is_branch = true;
  }

  void absorb(const branch_sums& other) {
    std::vector<std::uint32_t> here;  // A parent always comes before its children.
    for (const tree_node& each : other.nodes_) {
      here.push_back(node(each.parent == none ? none : here[each.parent], each.place));
      if (each.is_branch) add(here.back(), each.sum);
    }
  }

  /// Sorted by line.
  std::vector<outline_node> outline() const {
    std::vector<outline_node> list;
    std::vector<std::uint32_t> depths(nodes_.size());
    for (const std::uint32_t index : in_order()) {
      const tree_node& at = nodes_[index];
      if (at.parent != none) depths[index] = depths[at.parent] + 1;
      list.push_back({at.parent == none ? line_at(at.place) : list.back().line, depths[index], at.place, at.is_branch});
    }
    return list;
  }

  /// Adds the branches of whole lines of an outline, as never reached.
  void add_blanks(std::span<const outline_node> lines) {
    std::vector<std::uint32_t> ancestors;
    for (const outline_node& each : lines) {
      ancestors.resize(each.depth);
      ancestors.push_back(node(ancestors.empty() ? none : ancestors.back(), each.place));
      if (each.is_branch) add(ancestors.back(), {});
    }
  }

  /// The k-th branch of a line is block k, with the ids 2k for true and 2k+1 for false.
  void write(count_clamp& clamp, file_builder& into) const {
    std::uint32_t line = 0;
    std::uint32_t block = 0;
    for (const std::uint32_t index : in_order()) {
      const tree_node& at = nodes_[index];
      if (at.parent == none && line_at(at.place) != line) {
        line = line_at(at.place);
        block = 0;
      }
      if (!at.is_branch) continue;
      const bool evaluated = at.sum.count != wide_count{} || at.sum.false_count != wide_count{};
      into.add(branch{.line = line, .block = block, .id = 2 * block, .evaluated = evaluated}, clamp(at.sum.count));
      into.add(branch{.line = line, .block = block, .id = 2 * block + 1, .evaluated = evaluated},
               clamp(at.sum.false_count));
      ++block;
    }
  }

 private:
  struct tree_node {
    position place = 0;
    std::uint32_t parent = none;
    bool is_branch = false;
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
  void add(const decision_key& key, std::size_t index, bool constant, std::uint64_t shown) {
    std::vector<condition_sum>& conditions = decisions_[key];
    conditions.resize(key.size);
    conditions[index].constant &= constant;
    conditions[index].shown += shown;
  }

  void absorb(const decision_sums& other) {
    for (const auto& [key, conditions] : other.decisions_) {
      for (std::size_t i = 0; i < conditions.size(); ++i) add(key, i, conditions[i].constant, conditions[i].shown);
    }
  }

  /// Adds the decisions that `other` has on some lines, as not covered.
  void add_blanks(const decision_sums& other, std::uint32_t first_line, std::uint32_t last_line) {
    const auto end = other.decisions_.end();
    for (auto at = other.decisions_.lower_bound({first_line}); at != end && at->first.line <= last_line; ++at) {
      for (std::size_t i = 0; i < at->second.size(); ++i) add(at->first, i, at->second[i].constant, 0);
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
        for (const bool sense : {true, false}) {
          key.sense = sense;
          into.add(key, conditions[i].shown);
        }
      }
    }
  }

 private:
  struct condition_sum {
    /// In how many instances it is covered.
    std::uint64_t shown = 0;
    bool constant = true;
  };

  std::map<decision_key, std::vector<condition_sum>> decisions_;
};

struct source_sums {
  column<function> functions = {};
  /// What it took to bring the counts of the functions into range.
  count_clamp clamp = {};
  range_sums ranges = {};
  branch_sums branches = {};
  decision_sums decisions = {};
};

inline void absorb(source_sums& into, const source_sums& other) {
  for (std::size_t i = 0; i < other.functions.size(); ++i) {
    into.functions.push(other.functions.keys[i], other.functions.counts[i]);
  }
  into.clamp.negative |= other.clamp.negative;
  into.clamp.saturated |= other.clamp.saturated;
  for (const counted_range& range : other.ranges.ranges()) into.ranges.add(range);
  into.branches.absorb(other.branches);
  into.decisions.absorb(other.decisions);
}

}  // namespace covkit::detail::covmap
