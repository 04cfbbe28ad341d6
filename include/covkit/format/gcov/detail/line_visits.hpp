// How often a line ran, given its blocks: the times that control entered them from elsewhere, plus the turns of
// loops that stay within them.
//
// gcov lists every elementary cycle, which can take exponential time. Each cycle that counts uses up an arc, and the
// next one that counts is always the first that a plain depth-first search finds, so repeating that search gives the
// same sum in polynomial time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <covkit/format/gcov/detail/flow_graph.hpp>

namespace covkit::detail::gcov {

/// Where loops overlap, the sum depends on which is taken first.
enum class loop_order : bool {
  /// Loops through each block in turn, over higher-numbered blocks only: GCC, and clang up to 10.
  by_lowest_block,
  /// Whichever loop the search closes first: later versions of clang.
  as_found,
};

class line_visits {
 public:
  /// Begins a function, whose searches may take `steps` steps in all. The graph must stay as it is.
  void start(const flow_graph& graph, loop_order order, std::uint64_t steps) {
    graph_ = &graph;
    order_ = order;
    steps_left_ = steps;
    if (nodes_.size() < graph.block_count()) nodes_.resize(graph.block_count());
  }

  /// If so, the counts are too low.
  bool ran_out_of_steps() const noexcept { return steps_left_ == 0; }

  /// `blocks` is ascending. A block that is listed twice is entered twice, as in gcov.
  std::uint64_t count(std::span<const std::uint32_t> blocks) {
    std::uint64_t visits = 0;
    distinct_.clear();
    for (const std::uint32_t block : blocks) {
      visits += graph_->count(block);
      if (nodes_[block].listed++ == 0) distinct_.push_back(block);
    }
    bool may_loop = false;
    for (const std::uint32_t block : distinct_) {
      if (!spend(graph_->successors(block).size())) break;
      for (const arc& each : graph_->successors(block)) {
        node& target = nodes_[each.to];
        if (each.to != 0) visits -= each.count * target.listed;
        if (target.listed != 0 && each.to <= block && is_positive(each.count)) may_loop = target.heads_loop = true;
      }
    }
    if (may_loop) visits += count_loops();
    for (const std::uint32_t block : distinct_) nodes_[block] = {};
    return visits;
  }

 private:
  struct node {
    /// How often the line lists it.
    std::uint32_t listed = 0;
    bool heads_loop = false;
    bool on_path = false;
    /// The last search that reached it.
    std::uint64_t search = 0;
  };

  struct step {
    std::uint32_t block = 0;
    /// The arc before this one is the one being followed.
    std::uint32_t next_arc = 0;
  };

  bool spend(std::uint64_t steps) noexcept {
    steps_left_ -= std::min(steps, steps_left_);
    return steps_left_ != 0;
  }

  std::uint64_t count_loops() {
    residuals_.resize(graph_->arcs().size());
    for (const std::uint32_t block : distinct_) {
      for (std::uint32_t i = graph_->first_arc(block); i < graph_->end_arc(block); ++i) {
        residuals_[i] = graph_->arcs()[i].count;
      }
    }
    return order_ == loop_order::by_lowest_block ? count_by_lowest_block() : count_as_found();
  }

  std::uint64_t count_by_lowest_block() {
    std::uint64_t turns = 0;
    for (const std::uint32_t block : distinct_) {
      for (std::uint64_t found = nodes_[block].heads_loop ? 1 : 0; found != 0; turns += found) {
        ++search_;
        found = cancel_first_loop(block);
      }
    }
    return turns;
  }

  std::uint64_t count_as_found() {
    std::uint64_t turns = 0;
    for (std::uint64_t found = 1; found != 0; turns += found) {
      ++search_;
      found = 0;
      for (auto block = distinct_.begin(); found == 0 && block != distinct_.end() && spend(1); ++block) {
        if (nodes_[*block].search != search_) found = cancel_first_loop(*block);
      }
    }
    return turns;
  }

  /// Searches from `root`, takes the first loop out of the residuals, and returns its turns, or 0.
  std::uint64_t cancel_first_loop(std::uint32_t root) {
    const bool any_loop = order_ == loop_order::as_found;
    std::uint64_t turns = 0;
    for (enter(root); !path_.empty() && turns == 0 && spend(1);) {
      step& top = path_.back();
      if (top.next_arc == graph_->end_arc(top.block)) {
        leave();
        continue;
      }
      const std::uint32_t index = top.next_arc++;
      const std::uint32_t to = graph_->arcs()[index].to;
      if (nodes_[to].listed == 0 || !is_positive(residuals_[index]) || (any_loop ? to == top.block : to < root))
        continue;
      if (any_loop ? nodes_[to].on_path : to == root) {
        turns = cancel_from(to);
      } else if (nodes_[to].search != search_) {
        enter(to);
      }
    }
    while (!path_.empty()) leave();
    return turns;
  }

  std::uint64_t cancel_from(std::uint32_t head) noexcept {
    const auto first = std::find_if(path_.begin(), path_.end(), [&](const step& each) { return each.block == head; });
    std::uint64_t turns = residuals_[first->next_arc - 1];
    for (auto at = first; at != path_.end(); ++at) turns = std::min(turns, residuals_[at->next_arc - 1]);
    for (auto at = first; at != path_.end(); ++at) residuals_[at->next_arc - 1] -= turns;
    return turns;
  }

  void enter(std::uint32_t block) {
    nodes_[block].search = search_;
    nodes_[block].on_path = true;
    path_.push_back({block, graph_->first_arc(block)});
  }

  void leave() noexcept {
    nodes_[path_.back().block].on_path = false;
    path_.pop_back();
  }

  const flow_graph* graph_ = nullptr;
  loop_order order_ = loop_order::by_lowest_block;
  std::uint64_t steps_left_ = 0;
  std::uint64_t search_ = 0;
  std::vector<node> nodes_;  // All blank between calls.
  std::vector<std::uint32_t> distinct_;
  std::vector<std::uint64_t> residuals_;
  std::vector<step> path_;
};

}  // namespace covkit::detail::gcov
