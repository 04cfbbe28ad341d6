// Finds the cycles of a call graph: Tarjan's strongly connected components, on a stack of its own,
// since a chain of calls can be deeper than any thread's.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include <covkit/model/call_graph.hpp>

namespace covkit::detail::calls {

inline constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

/// Items grouped by a number, such as arcs by their caller. Each group keeps its order.
template <class Item>
class grouped {
 public:
  grouped() = default;

  grouped(std::span<const Item> items, std::size_t groups, std::size_t Item::* key)
      : items_(items.size()), first_(groups + 1) {
    for (const Item& item : items) ++first_[item.*key];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    for (std::size_t i = items.size(); i-- > 0;) items_[--first_[items[i].*key]] = items[i];
  }

  std::span<const Item> operator[](std::size_t group) const noexcept {
    return std::span(items_).subspan(first_[group], first_[group + 1] - first_[group]);
  }

 private:
  std::vector<Item> items_;
  std::vector<std::size_t> first_;
};

class component_finder {
 public:
  explicit component_finder(const call_graph& graph)
      : arcs_(graph.arcs()), first_arc_(graph.functions().size(), arcs_.size()), lowest_(first_arc_.size(), unseen) {
    for (std::size_t i = arcs_.size(); i-- > 0;) first_arc_[arcs_[i].caller] = i;
  }

  /// Calls `found(members)` for each component, after all the components that it calls.
  template <class Found>
  void run(const Found& found) {
    for (std::size_t start = 0; start < lowest_.size(); ++start) {
      if (lowest_[start] == unseen) enter(start);
      while (!path_.empty()) {
        if (descend()) continue;
        const frame done = path_.back();
        path_.pop_back();
        if (lowest_[done.function] < done.depth) continue;
        const std::span<const std::size_t> members = std::span(open_).subspan(done.depth - 1);
        for (const std::size_t member : members) lowest_[member] = none;
        found(members);
        open_.resize(done.depth - 1);
      }
    }
  }

 private:
  struct frame {
    std::size_t function;
    std::size_t depth;  // In open_, from 1.
    std::size_t next_arc;
  };

  static constexpr std::size_t unseen = 0;

  void enter(std::size_t function) {
    open_.push_back(function);
    lowest_[function] = open_.size();
    path_.push_back({function, open_.size(), first_arc_[function]});
  }

  // Enters the next unseen callee, if there is one. Its arc is looked at again on the way back.
  bool descend() {
    frame& top = path_.back();
    for (; top.next_arc < arcs_.size() && arcs_[top.next_arc].caller == top.function; ++top.next_arc) {
      const std::size_t callee = arcs_[top.next_arc].callee;
      if (lowest_[callee] == unseen) {
        enter(callee);
        return true;
      }
      lowest_[top.function] = std::min(lowest_[top.function], lowest_[callee]);
    }
    return false;
  }

  std::span<const call_arc> arcs_;
  std::vector<std::size_t> first_arc_;
  // The least depth that a function is known to reach; `none` once its component is complete.
  std::vector<std::size_t> lowest_;
  std::vector<std::size_t> open_;
  std::vector<frame> path_;
};

}  // namespace covkit::detail::calls
