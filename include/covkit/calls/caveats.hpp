// The limits that every result of call-graph coverage states.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <covkit/calls/coverage.hpp>
#include <covkit/calls/reach.hpp>
#include <covkit/core/detail/text.hpp>

namespace covkit {

/// What a reader must know so as not to misread the result, a sentence each. Every report but TSV includes them.
inline std::vector<std::string> caveats(const call_coverage& result) {
  std::vector<std::string> notes{
      "Shares are proportional estimates: a function is taken to behave alike for all its callers, so reach is an "
      "upper bound."};
  const std::span<const call_node> nodes = result.flow().nodes();
  const call_node& root = nodes[result.root()];
  if (root.cycle) {
    notes.push_back(detail::concat(
        "The root is a member of a cycle, and the other members are left out; for all of it, use the root ",
        detail::printable(nodes[*root.cycle].symbol.name), '.'));
  }
  if (root.inclusive_cost == 0)
    notes.emplace_back("The root has no cost in this event, so there is nothing to share out.");
  return notes;
}

inline std::vector<std::string> caveats(const call_reach& /*result*/) {
  return {"Reach is an upper bound: each call of a chain happened, but perhaps never together with the others."};
}

}  // namespace covkit
