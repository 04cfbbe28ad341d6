// Finds the count of every arc and block of one function from the arcs that were measured.
//
// It works on the function's own arcs, takes linear time, and keeps its memory for the next function.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/format/gcov/detail/notes.hpp>

namespace covkit::detail::gcov {

class flow_graph {
 public:
  /// `measured` has a count for each arc off the spanning tree, or is empty if all are zero.
  /// Returns false if some arcs could not be worked out; they count as zero.
  bool solve(function_notes& function, std::span<const std::uint64_t> measured, producer by, const header& file) {
    link(function);
    bool solved = true;
    if (!measured.empty()) {
      std::size_t next = 0;
      for (arc& each : arcs_) {
        const std::uint64_t is_measured = each.on_tree ? 0 : 1;
        each.count = measured[std::min(next, measured.size() - 1)] * is_measured;
        next += is_measured;
      }
      if (by == producer::clang) {
        walk_tree(file.since(4, 8) ? 1 : block_count() - 1);
      } else {
        solved = peel_tree();
      }
      add_up_blocks();
    }
    // Counters follow the order of the file, but gcov lists branches and finds loops by destination.
    if (by != producer::clang || !file.since(4, 7)) sort_successors();
    if (by != producer::clang && mark_throws()) mark_exceptional();
    return solved;
  }

  std::uint32_t block_count() const noexcept { return static_cast<std::uint32_t>(blocks_.size() - 1); }
  std::span<const arc> arcs() const noexcept { return arcs_; }
  std::uint32_t first_arc(std::uint32_t block) const noexcept { return blocks_[block].first_arc; }
  std::uint32_t end_arc(std::uint32_t block) const noexcept { return blocks_[block + 1].first_arc; }
  std::span<const arc> successors(std::uint32_t block) const noexcept { return leaving(block); }

  /// Whether two real arcs leave it.
  bool branches(std::uint32_t block) const noexcept {
    return end_arc(block) - first_arc(block) - blocks_[block].fake_arcs > 1;
  }

  /// The sum of the arcs into a block; for the entry, of those out of it.
  std::uint64_t count(std::uint32_t block) const noexcept { return blocks_[block].count; }
  /// Whether only an exception leads there.
  bool is_exceptional(std::uint32_t block) const noexcept { return blocks_[block].exceptional; }

 private:
  struct node {
    std::uint64_t count = 0;
    std::uint32_t first_arc = 0;
    /// Of the arcs that leave it.
    std::uint32_t fake_arcs = 0;
    bool exceptional = false;
  };

  struct balance {
    /// Known flow in, less known flow out.
    std::uint64_t excess = 0;
    std::uint32_t unknown_arcs = 0;
    /// The XOR of their indexes, which is the index once only one is left.
    std::uint32_t unknown = 0;
  };

  struct visit {
    std::uint32_t block = 0;
    std::uint32_t reached_by = 0;
    std::uint32_t next = 0;
    std::uint64_t excess = 0;
  };

  std::span<arc> leaving(std::uint32_t block) const noexcept {
    return {arcs_.data() + first_arc(block), arcs_.data() + end_arc(block)};
  }

  // The passes go over all arcs and not block by block, since the processor cannot guess how many arcs a block has.
  void link(function_notes& function) {
    arcs_ = function.arcs;
    blocks_.assign(std::size_t{function.block_count} + 1, {});
    for (std::uint32_t i = 0; i < arcs_.size(); ++i) {
      blocks_[std::size_t{arcs_[i].from} + 1].first_arc = i + 1;
      blocks_[arcs_[i].from].fake_arcs += arcs_[i].fake ? 1U : 0U;
    }
    std::uint32_t first = 0;
    for (node& each : blocks_) first = each.first_arc = std::max(first, each.first_arc);
  }

  // GCC: a block with one unknown arc gives it what is left over. Entry and exit need not balance.
  bool peel_tree() {
    balances_.assign(block_count(), {});
    std::size_t unknown = 0;
    for (std::uint32_t index = 0; index < arcs_.size(); ++index) {
      const arc& each = arcs_[index];
      balances_[each.from].excess -= each.count;
      balances_[each.to].excess += each.count;
      if (!each.on_tree) continue;
      ++unknown;
      for (const std::uint32_t end : {each.from, each.to}) {
        ++balances_[end].unknown_arcs;
        balances_[end].unknown ^= index;
      }
    }
    for (std::uint32_t leaf = 2; leaf < block_count(); ++leaf) {
      for (std::uint32_t block = leaf; block >= 2 && balances_[block].unknown_arcs == 1; --unknown) {
        block = settle(block);
      }
    }
    return unknown == 0;
  }

  /// Gives a block's last unknown arc its count, and returns the block at the other end.
  std::uint32_t settle(std::uint32_t block) noexcept {
    balance& leaf = balances_[block];
    arc& last = arcs_[leaf.unknown];
    const std::uint32_t other = last.from == block ? last.to : last.from;
    last.count = last.from == block ? leaf.excess : 0 - leaf.excess;
    leaf.unknown_arcs = 0;
    balances_[other].excess += leaf.excess;
    balances_[other].unknown ^= leaf.unknown;
    --balances_[other].unknown_arcs;
    return other;
  }

  // llvm-cov: a walk over the tree, closed by an arc from exit to entry, in which no count is negative. The result
  // differs from GCC's where flow is not conserved, as with longjmp.
  void walk_tree(std::uint32_t exit) {
    closed_.assign(arcs_.begin(), arcs_.end());
    closed_.push_back({exit, 0, 0, true});
    list_arc_ends();
    seen_.assign(block_count(), false);
    for (std::uint32_t root = 0; root < block_count(); ++root) {
      if (!seen_[root]) walk_from(root);
    }
    std::copy_n(closed_.begin(), arcs_.size(), arcs_.begin());
  }

  /// Lists for each block its incoming arcs and then its outgoing ones, as 2 * index + (1 if outgoing).
  void list_arc_ends() {
    first_end_.assign(std::size_t{block_count()} + 2, 0);
    for (const arc& each : closed_) {
      ++first_end_[std::size_t{each.from} + 2];
      ++first_end_[std::size_t{each.to} + 2];
    }
    for (std::size_t i = 1; i < first_end_.size(); ++i) first_end_[i] += first_end_[i - 1];
    ends_.resize(2 * closed_.size());
    for (std::uint32_t i = 0; i < closed_.size(); ++i) ends_[first_end_[closed_[i].to + 1]++] = 2 * i;
    for (std::uint32_t i = 0; i < closed_.size(); ++i) ends_[first_end_[closed_[i].from + 1]++] = 2 * i + 1;
  }

  void walk_from(std::uint32_t root) {
    constexpr std::uint32_t no_arc = 0xffffffff;
    const auto enter = [this](std::uint32_t block, std::uint32_t by) {
      seen_[block] = true;
      path_.push_back({block, by, first_end_[block], 0});
    };
    const auto tally = [this](std::uint32_t end, std::uint64_t count) {
      path_.back().excess += end % 2 != 0 ? 0 - count : count;
    };
    for (enter(root, no_arc);;) {
      const visit top = path_.back();
      if (top.next == first_end_[top.block + 1]) {
        path_.pop_back();
        if (path_.empty()) return;
        tally(top.reached_by, closed_[top.reached_by / 2].count = magnitude(top.excess));
        continue;
      }
      const std::uint32_t end = ends_[path_.back().next++];
      const arc& each = closed_[end / 2];
      const std::uint32_t other = end % 2 != 0 ? each.to : each.from;
      if (!each.on_tree) {
        tally(end, each.count);
      } else if (!seen_[other]) {
        enter(other, end);
      }
    }
  }

  void add_up_blocks() noexcept {
    for (const arc& each : arcs_) blocks_[each.to].count += each.count;
    blocks_[0].count = 0;
    for (const arc& each : leaving(0)) blocks_[0].count += each.count;
  }

  // A fake arc is no branch and on no loop, so it may stay last, where the compiler puts it.
  void sort_successors() {
    const auto place_of = [](const arc& each) {
      return std::uint64_t{each.from} << 32 | each.to | (each.fake ? ~std::uint32_t{0} : 0);
    };
    const auto earlier = [&](const arc& a, const arc& b) { return place_of(a) < place_of(b); };
    for (auto at = arcs_.begin(); (at = std::is_sorted_until(at, arcs_.end(), earlier)) != arcs_.end();) {
      const std::span<arc> out = leaving(at->from);
      sort_stably(out.begin(), out.end(), earlier);
    }
  }

  // A call leaves by its fake arc, by falling through, or else by an exception.
  bool mark_throws() noexcept {
    unsigned any = 0;
    for (arc& each : arcs_.subspan(end_arc(0))) {
      const unsigned is_other = each.fake || each.falls_through ? 0U : ~0U;
      each.throws = (blocks_[each.from].fake_arcs & is_other) != 0;
      any |= each.throws ? 1U : 0U;
    }
    return any != 0;
  }

  void mark_exceptional() {
    for (node& each : blocks_) each.exceptional = true;
    blocks_[0].exceptional = false;
    for (pending_.assign(1, 0); !pending_.empty();) {
      const std::uint32_t block = pending_.back();
      pending_.pop_back();
      for (const arc& each : leaving(block)) {
        if (each.fake || each.throws || !blocks_[each.to].exceptional) continue;
        blocks_[each.to].exceptional = false;
        pending_.push_back(each.to);
      }
    }
  }

  std::span<arc> arcs_;
  std::vector<node> blocks_;  // One more than there are blocks, to end the last one's arcs.
  std::vector<balance> balances_;
  std::vector<std::uint32_t> pending_;
  std::vector<arc> closed_;
  std::vector<std::uint32_t> first_end_;
  std::vector<std::uint32_t> ends_;
  std::vector<bool> seen_;
  std::vector<visit> path_;
};

}  // namespace covkit::detail::gcov
