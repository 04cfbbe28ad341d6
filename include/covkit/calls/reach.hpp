// Which functions lead to a given one, and by what shortest chain of calls: the tests to run after a change.
//
// It follows every recorded arc, within cycles and at no cost too. A profile does not say that
// the calls of one chain happened together, so reach is an upper bound. Time and memory are
// linear in the graph. A call_reach keeps its call_flow alive and never changes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/calls/flow.hpp>
#include <covkit/core/detail/glob.hpp>

namespace covkit {

class call_reach {
 public:
  struct origin {
    /// A position in call_flow::nodes().
    std::size_t node = 0;
    /// The calls in its shortest chain.
    std::size_t distance = 0;
  };

  /// `target` is written as for call_flow::find(). A name without Valgrind's suffixes stands for all
  /// that have them ("f" for "f'2" and "f'g"), and a cycle for all its members. In `pattern`,
  /// `*` is any text and `?` any byte; it must match a whole name, with or without suffixes.
  static result<call_reach> of(const call_flow& flow, std::string_view target, std::string_view pattern = "*") {
    COVKIT_ASSIGN(const auto targets, detail::calls::find_nodes(flow.nodes(), target, detail::calls::suffixes::any));
    call_reach reach(flow, target, pattern);
    reach.search(targets);
    return reach;
  }

  const call_flow& flow() const noexcept { return flow_; }
  std::string_view target() const noexcept { return target_; }
  std::string_view pattern() const noexcept { return pattern_; }

  /// The matching functions that reach the target, the nearest first. The target is not among them.
  std::span<const origin> origins() const& noexcept { return origins_; }
  std::span<const origin> origins() const&& = delete;

  /// The nodes from the origin to the target, both included.
  std::vector<std::size_t> chain(const origin& from) const {
    std::vector<std::size_t> nodes{from.node};
    while (nodes.size() <= from.distance) nodes.push_back(next_[nodes.back()]);
    return nodes;
  }

 private:
  call_reach(call_flow flow, std::string_view target, std::string_view pattern)
      : flow_(std::move(flow)), target_(target), pattern_(pattern), next_(flow_.nodes().size(), detail::calls::none) {}

  // Breadth first, against the arcs.
  void search(const std::vector<std::size_t>& targets) {
    const std::span<const call_node> nodes = flow_.nodes();
    for (const std::size_t v : targets) next_[v] = v;
    for (std::size_t v = 0; v < nodes.size(); ++v) {
      if (nodes[v].cycle && next_[*nodes[v].cycle] != detail::calls::none) next_[v] = v;
      if (next_[v] == v) origins_.push_back({v, 0});
    }
    const detail::calls::grouped<call_arc> entering(flow_.graph().arcs(), nodes.size(), &call_arc::callee);
    for (std::size_t i = 0; i < origins_.size(); ++i) {
      const origin reached = origins_[i];
      for (const call_arc& arc : entering[reached.node]) {
        if (next_[arc.caller] != detail::calls::none) continue;
        next_[arc.caller] = reached.node;
        origins_.push_back({arc.caller, reached.distance + 1});
      }
    }
    std::erase_if(origins_, [&](const origin& o) { return o.distance == 0 || !matches(nodes[o.node].symbol.name); });
    std::sort(origins_.begin(), origins_.end(), [](const origin& a, const origin& b) {
      return std::pair(a.distance, a.node) < std::pair(b.distance, b.node);
    });
  }

  bool matches(std::string_view name) const noexcept {
    return detail::glob_matches(pattern_, name) ||
           detail::glob_matches(pattern_, detail::calls::without_suffixes(name));
  }

  call_flow flow_;
  std::string target_;
  std::string pattern_;
  // For each reached node, its callee on a shortest chain.
  std::vector<std::size_t> next_;
  std::vector<origin> origins_;
};

}  // namespace covkit
