// One node of a call_flow. It borrows its names from the flow.
#pragma once

#include <cstddef>
#include <optional>

#include <covkit/model/call_record.hpp>

namespace covkit {

/// A function, or a cycle of functions that call each other. Costs are exact up to 2^53.
struct call_node {
  /// A cycle is "<cycle f>", where f is the member that sorts first, and has that member's file and object.
  call_symbol symbol = {};
  /// 0 for a cycle.
  double self_cost = 0;
  /// The greater of what enters the node, and its own cost plus what leaves it.
  double inclusive_cost = 0;
  /// For a member of a cycle, the cycle's node.
  std::optional<std::size_t> cycle = {};
  bool is_cycle = false;
  bool calls_itself = false;
};

}  // namespace covkit
