// Functions and files as llvm-cov lists them. Names and paths are borrowed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/model/totals.hpp>

namespace covkit::detail::llvm_export {

/// The numbers are those of the JSON.
enum class listed_kind : std::uint8_t { code, expansion, skipped, gap, branch, decision, condition };

struct listed_region {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t end_line = 0;
  std::uint32_t end_column = 0;
  std::uint64_t count = 0;
  std::uint64_t false_count = 0;
  /// Indexes into the files of its function.
  std::uint32_t file = 0;
  std::uint32_t expanded_file = 0;
  listed_kind kind = listed_kind::code;
  /// The compiler knew that this side of a branch is never taken.
  bool true_folded = false;
  bool false_folded = false;
};

/// A branch of which neither side can be taken is exported only in the JSON of its file.
constexpr bool is_exported(const listed_region& branch) noexcept { return !branch.true_folded || !branch.false_folded; }

struct decision_member {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  bool constant = false;
  bool independent = false;
};

struct listed_vector {
  /// For each condition 'T', 'F', or '-' if it was not evaluated.
  std::string values = {};
  bool outcome = false;
};

struct listed_decision {
  listed_region extent = {};
  std::vector<decision_member> conditions = {};
  /// Those that ran. The false ones come first.
  std::vector<listed_vector> vectors = {};
};

struct listed_function {
  std::string_view name = {};
  std::uint64_t count = 0;
  std::vector<std::string_view> files = {};
  /// These three are sorted by file.
  std::vector<listed_region> regions = {};
  std::vector<listed_region> branches = {};
  std::vector<listed_decision> decisions = {};
};

/// It holds until the next one starts.
struct listed_segment {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint64_t count = 0;
  bool counted = false;
  bool entry = false;
  bool gap = false;
};

struct listed_expansion {
  const listed_function* function = nullptr;
  const listed_region* site = nullptr;
};

/// A source file, or the part of one that a function or a macro has. It borrows from the functions.
struct listed_text {
  std::string_view path = {};
  std::vector<listed_segment> segments = {};
  std::vector<const listed_region*> branches = {};
  std::vector<const listed_decision*> decisions = {};
  std::vector<listed_expansion> expansions = {};
};

inline std::span<const listed_region> in_file(std::span<const listed_region> all, std::uint32_t file) noexcept {
  const auto first = std::partition_point(all.begin(), all.end(), [&](const auto& each) { return each.file < file; });
  return {first, std::partition_point(first, all.end(), [&](const auto& each) { return each.file == file; })};
}

/// Finds the branches inside a use of a macro. It keeps its memory from one use to the next.
class expansion_walker {
 public:
  struct level {
    const listed_region* site = nullptr;
    std::span<const listed_region> unseen = {};
  };

  /// Calls visit(branch, route), first for those of inner macros. The route starts at the outermost use.
  template <class Visit>
  void for_each_branch(const listed_expansion& use, const Visit& visit) {
    const listed_function& function = *use.function;
    if (function.branches.empty()) return;
    route_.assign(1, {use.site, in_file(function.regions, use.site->expanded_file)});
    while (!route_.empty()) {
      level& innermost = route_.back();
      if (innermost.unseen.empty()) {
        for (const listed_region& branch : in_file(function.branches, innermost.site->expanded_file)) {
          if (is_exported(branch)) visit(branch, std::span<const level>(route_));
        }
        route_.pop_back();
        continue;
      }
      const listed_region& next = innermost.unseen.front();
      innermost.unseen = innermost.unseen.subspan(1);
      if (next.kind == listed_kind::expansion) route_.push_back({&next, in_file(function.regions, next.expanded_file)});
    }
  }

 private:
  std::vector<level> route_;
};

/// In llvm-cov's order of operations, so that the last digit agrees. 0 if there are no points.
inline double percent_of(tally points) noexcept {
  return points.found == 0 ? 0 : static_cast<double>(points.hit) / static_cast<double>(points.found) * 100;
}

}  // namespace covkit::detail::llvm_export
