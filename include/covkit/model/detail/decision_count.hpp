// Counts decisions from branches. A decision with n ways out counts n - 1, and an exception is no decision.
//
// Producers say different things of a branch. LLVM gives its sense, GCC its kind, and an old tracefile neither.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <covkit/model/detail/keys.hpp>

namespace covkit::detail {

class decision_counter {
 public:
  /// The file must outlive the counter.
  explicit decision_counter(const file_view& file) noexcept
      : regions_(file.regions.keys),
        has_kinds_(std::any_of(file.branches.keys.begin(), file.branches.keys.end(),
                               [](const branch& key) { return key.kind == branch_kind::fallthrough; })) {}

  /// `block` is all branches of one line and block, and not empty.
  std::uint64_t operator()(std::span<const branch> block) const noexcept {
    const auto count = [&](branch_kind kind) {
      const auto is_open = [kind](const branch& key) { return key.kind == kind && !key.folded; };
      return static_cast<std::uint64_t>(std::count_if(block.begin(), block.end(), is_open));
    };
    const std::uint64_t jumps = count(branch_kind::plain);
    const branch& first = block.front();
    if (first.sense != branch_sense::unknown) {
      // Some releases of clang fold the false side of a switch's label.
      const bool is_label = jumps == 1 && first.sense == branch_sense::when_true && !first.folded && !is_region(first);
      return is_label ? 1 : jumps / 2;
    }
    const std::uint64_t throws = count(branch_kind::exception);
    if (!has_kinds_) {
      const std::uint64_t ways = jumps - std::min(jumps, throws);
      return ways < 2 ? 0 : (ways + 1) / 2;
    }
    // A condition jumps or falls through, a call throws or falls through, and a switch only jumps.
    const std::uint64_t falls = count(branch_kind::fallthrough);
    const std::uint64_t conditions = std::min(jumps, falls - std::min(falls, throws));
    return conditions + std::max<std::uint64_t>(jumps - conditions, 1) - 1;
  }

 private:
  /// A constant condition is a region too, and a label is not.
  bool is_region(const branch& key) const noexcept {
    const code_region text{key.line, key.columns.start, key.line + key.columns.more_lines, key.columns.end};
    const auto earlier = [](const code_region& a, const code_region& b) { return precedes(a, b); };
    return std::binary_search(regions_.begin(), regions_.end(), text, earlier);
  }

  std::span<const code_region> regions_;
  bool has_kinds_;
};

}  // namespace covkit::detail
