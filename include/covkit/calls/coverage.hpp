// Call-graph coverage: where one function's cost goes, or on whose behalf it is spent.
//
// The result equals the sum over all paths, with no cut-off, and takes time linear in the graph.
// A profile keeps one sum for each arc, so a function's cost is split among its callers in
// proportion, as though it behaved alike for all of them: shares are estimates.
//
// A call_coverage keeps its call_flow alive and never changes. A row is valid as long as the
// call_coverage or a copy of it.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <covkit/calls/flow.hpp>

namespace covkit {

enum class call_direction : std::uint8_t {
  called,   ///< Where the root's cost goes.
  callers,  ///< On whose behalf it is spent.
};

/// A share for each distance from the root. The last bucket stands for 39 steps or more.
using distance_histogram = std::array<double, 40>;

namespace detail::calls {
class propagation;
inline constexpr std::size_t last_bucket = distance_histogram{}.size() - 1;
}  // namespace detail::calls

/// What passes through one node. Shares are fractions of the root's inclusive cost.
class call_share {
 public:
  /// A position in call_flow::nodes().
  std::size_t node = 0;
  double inclusive = 0;
  /// What the node itself spends. Always 0 for call_direction::callers.
  double self = 0;
  /// Called: calls of the node under the root, which can be fractional.
  /// Callers: calls that the node makes towards the root.
  double calls = 0;
  /// In steps, with no upper bound. Going from a cycle to a member is one step.
  std::size_t min_distance = 0;
  std::size_t max_distance = 0;
  /// The least bucket by which half of the share has arrived, and the fullest bucket. One histogram
  /// is a multiple of the other, so these hold for both.
  std::size_t median = 0;
  std::size_t mode = 0;

  distance_histogram inclusive_histogram() const noexcept { return scaled(1); }
  distance_histogram self_histogram() const noexcept { return scaled(self == 0 ? 0 : self / inclusive); }

 private:
  friend class detail::calls::propagation;

  std::size_t first_bucket() const noexcept { return std::min(min_distance, detail::calls::last_bucket); }

  distance_histogram scaled(double factor) const noexcept {
    distance_histogram all{};
    for (std::size_t i = 0; i < buckets_.size(); ++i) all[first_bucket() + i] = factor * buckets_[i];
    return all;
  }

  // Only those between the two distances, which on a long chain is one and not forty.
  std::span<double> buckets_;
};

namespace detail::calls {

struct share_storage {
  std::vector<call_share> rows;
  std::vector<double> buckets;
};

/// Pushes the root's share along the arcs, in an order in which each node is complete before it is passed on.
class propagation {
 public:
  propagation(const flow_graph& flow, call_direction direction, share_storage& into)
      : flow_(flow), called_(direction == call_direction::called), into_(into), row_of_(flow.nodes.size(), none) {}

  void run(std::size_t root) {
    if (flow_.nodes[root].inclusive_cost == 0) return;
    std::vector<call_share>& rows = into_.rows;
    find_distances(root);
    allot_buckets();
    rows.front().buckets_[0] = 1;
    for (call_share& row : rows) {
      summarise(row);
      pass_on(row);
    }
    if (called_) {
      count_calls_under(root);
    } else {
      count_calls_towards_root();
    }
    rows.erase(rows.begin());
    std::sort(rows.begin(), rows.end(), [](const call_share& a, const call_share& b) {
      if (a.inclusive != b.inclusive) return a.inclusive > b.inclusive;
      return std::pair(a.min_distance, a.node) < std::pair(b.min_distance, b.node);
    });
  }

 private:
  std::span<const flow_arc> onward(std::size_t v) const noexcept {
    return (called_ ? flow_.by_caller : flow_.by_callee)[v];
  }
  std::size_t end_of(const flow_arc& arc) const noexcept { return called_ ? arc.callee : arc.caller; }

  // Makes a row for each reached node, the root's first and each after all that lead to it.
  void find_distances(std::size_t root) {
    const std::size_t size = flow_.nodes.size();
    std::vector<std::pair<std::size_t, std::size_t>> range(size, {none, 0});
    range[root].first = 0;
    into_.rows.reserve(size);
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t v = flow_.bottom_up[called_ ? size - 1 - i : i];
      if (range[v].first == none) continue;
      row_of_[v] = into_.rows.size();
      call_share& row = into_.rows.emplace_back();
      row.node = v;
      row.min_distance = range[v].first;
      row.max_distance = range[v].second;
      for (const flow_arc& arc : onward(v)) {
        auto& [least, most] = range[end_of(arc)];
        least = std::min(least, row.min_distance + 1);
        most = std::max(most, row.max_distance + 1);
      }
    }
  }

  void allot_buckets() {
    const auto needed = [](const call_share& row) {
      return std::min(row.max_distance, last_bucket) - row.first_bucket() + 1;
    };
    std::size_t total = 0;
    for (const call_share& row : into_.rows) total += needed(row);
    into_.buckets.resize(total);
    std::span<double> rest = into_.buckets;
    for (call_share& row : into_.rows) {
      row.buckets_ = rest.first(needed(row));
      rest = rest.subspan(row.buckets_.size());
    }
  }

  void pass_on(const call_share& from) {
    for (const flow_arc& arc : onward(from.node)) {
      const double part = arc.cost / flow_.nodes[from.node].inclusive_cost;
      const call_share& to = into_.rows[row_of_[end_of(arc)]];
      for (std::size_t i = 0; i < from.buckets_.size(); ++i) {
        to.buckets_[std::min(from.first_bucket() + i + 1, last_bucket) - to.first_bucket()] += part * from.buckets_[i];
      }
    }
  }

  void summarise(call_share& row) const noexcept {
    // Rounding must not decide a tie.
    constexpr double almost = 1 - 1e-12;
    double sum = 0;
    double fullest = 0;
    for (const double share : row.buckets_) {
      sum += share;
      fullest = std::max(fullest, share);
    }
    row.median = row.mode = row.first_bucket();
    for (double so_far = row.buckets_[0]; so_far < almost * sum / 2;) {
      so_far += row.buckets_[++row.median - row.first_bucket()];
    }
    while (row.buckets_[row.mode - row.first_bucket()] < almost * fullest) ++row.mode;
    const call_node& node = flow_.nodes[row.node];
    row.inclusive = std::min(sum, 1.0);
    if (called_) row.self = row.inclusive * (node.self_cost / node.inclusive_cost);
  }

  // From the original arcs, so that calls within a cycle count for its members.
  void count_calls_under(std::size_t root) {
    const std::span<const call_arc> arcs = flow_.graph.arcs();
    for (std::size_t i = 0; i < arcs.size(); ++i) {
      const call_arc& arc = arcs[i];
      if (row_of_[arc.caller] == none || arc.caller == arc.callee || flow_.arc_costs[i] == 0) continue;
      const call_node& caller = flow_.nodes[arc.caller];
      const double part_under_root =
          into_.rows[row_of_[arc.caller]].inclusive * flow_.nodes[root].inclusive_cost / caller.inclusive_cost;
      const auto credit = [&](std::size_t v) {
        if (row_of_[v] != none) into_.rows[row_of_[v]].calls += part_under_root * static_cast<double>(arc.count);
      };
      credit(arc.callee);
      if (const auto cycle = flow_.nodes[arc.callee].cycle; cycle && cycle != caller.cycle) credit(*cycle);
    }
  }

  void count_calls_towards_root() {
    for (const call_share& row : into_.rows) {
      for (const flow_arc& arc : flow_.by_callee[row.node]) into_.rows[row_of_[arc.caller]].calls += arc.count;
    }
  }

  const flow_graph& flow_;
  bool called_;
  share_storage& into_;
  std::vector<std::size_t> row_of_;
};

}  // namespace detail::calls

class call_coverage {
 public:
  /// `root` is a position in flow.nodes(), such as flow.find() gives. It may be a cycle. If it is a
  /// member of one, what it calls leaves out the other members.
  call_coverage(call_flow flow, std::size_t root, call_direction direction)
      : flow_(std::move(flow)), root_(root), direction_(direction) {
    assert(root < flow_.nodes().size());
    const auto storage = std::make_shared<detail::calls::share_storage>();
    detail::calls::propagation(detail::calls::flow_access::of(flow_), direction, *storage).run(root);
    storage_ = storage;
  }

  const call_flow& flow() const noexcept { return flow_; }
  std::size_t root() const noexcept { return root_; }
  call_direction direction() const noexcept { return direction_; }

  /// Every reached node but the root, the greatest inclusive share first. None if the root cost nothing.
  std::span<const call_share> rows() const& noexcept { return storage_->rows; }
  std::span<const call_share> rows() const&& = delete;

 private:
  call_flow flow_;
  std::size_t root_;
  call_direction direction_;
  std::shared_ptr<const detail::calls::share_storage> storage_;
};

}  // namespace covkit
