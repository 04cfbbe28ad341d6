// What `llvm-cov show` says below a line about its branches and its MC/DC decisions, as lines of text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <covkit/resolve/detail/llvm_cov_table.hpp>

namespace covkit::detail::llvm_export {

/// Three digits, cut and not rounded: 12345 is "12.3k".
inline std::string short_count(std::uint64_t count) {
  std::string digits = std::to_string(count);
  if (digits.size() <= 3) return digits;
  const std::size_t whole = (digits.size() - 1) % 3 + 1;
  return concat(digits.substr(0, whole), whole == 3 ? "" : ".", digits.substr(whole, 3 - whole),
                " kMGTPE"[(digits.size() - 1) / 3]);
}

inline std::string branch_note(const listed_region& branch, bool in_percent, bool binary) {
  const auto side_note = [&](std::string_view label, std::uint64_t count, bool folded) {
    if (folded) return std::string("Folded");
    if (!in_percent) return concat(label, short_count(binary && count != 0 ? 1 : count));
    const double both = static_cast<double>(branch.count) + static_cast<double>(branch.false_count);
    return concat(label, two_decimals(count == 0 ? 0 : static_cast<double>(count) / both * 100), '%');
  };
  const std::string start = concat("  Branch (", branch.line, ':', branch.column, "): [");
  if (!is_exported(branch)) return start + "Folded - Ignored]";
  return concat(start, side_note("True: ", branch.count, branch.true_folded), ", ",
                side_note("False: ", branch.false_count, branch.false_folded), ']');
}

/// The one condition in which two vectors differ, among those that both evaluated.
inline std::optional<std::size_t> sole_difference(const listed_vector& a, const listed_vector& b) noexcept {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    if (a.values[i] == b.values[i] || a.values[i] == '-' || b.values[i] == '-') continue;
    if (found) return std::nullopt;
    found = i;
  }
  return found;
}

/// For each condition the numbers of the first two vectors that show it to matter, or zeros.
inline std::vector<std::pair<std::size_t, std::size_t>> independence_pairs(const listed_decision& decision) {
  std::vector<std::pair<std::size_t, std::size_t>> pairs(decision.conditions.size());
  const std::vector<listed_vector>& all = decision.vectors;
  for (std::size_t yes = 0; yes < all.size(); ++yes) {
    for (std::size_t no = 0; all[yes].outcome && !all[no].outcome; ++no) {
      const std::optional<std::size_t> condition = sole_difference(all[no], all[yes]);
      if (condition && pairs[*condition].first == 0) pairs[*condition] = {no + 1, yes + 1};
    }
  }
  return pairs;
}

inline void add_vector_notes(const listed_decision& decision, std::vector<std::string>& lines) {
  if (decision.vectors.empty()) return lines.push_back("     None.");
  std::string heading = "     ";
  for (std::size_t i = 0; i < decision.conditions.size(); ++i) heading += concat(i == 0 ? "C" : ", C", i + 1);
  lines.push_back(heading + "    Result");
  for (std::size_t number = 0; number < decision.vectors.size(); ++number) {
    const listed_vector& each = decision.vectors[number];
    std::string line = concat("  ", number + 1, " { ");
    for (std::size_t i = 0; i < each.values.size(); ++i) {
      line += concat(i == 0 ? "" : ",  ", decision.conditions[i].constant ? 'C' : each.values[i]);
    }
    lines.push_back(concat(line, "  = ", each.outcome ? 'T' : 'F', "      }"));
  }
}

inline std::vector<std::string> decision_notes(const listed_decision& decision) {
  const listed_region& at = decision.extent;
  const std::vector<decision_member>& conditions = decision.conditions;
  std::vector<std::string> lines{
      concat("---> MC/DC Decision Region (", at.line, ':', at.column, ") to (", at.end_line, ':', at.end_column, ')'),
      "", concat("  Number of Conditions: ", conditions.size())};
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    lines.push_back(concat("     Condition C", i + 1, " --> (", conditions[i].line, ':', conditions[i].column, ')'));
  }
  lines.insert(lines.end(), {"", "  Executed MC/DC Test Vectors:", ""});
  add_vector_notes(decision, lines);
  lines.emplace_back();
  const auto pairs = independence_pairs(decision);
  tally shown;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const std::string verdict = conditions[i].constant ? "constant folded"
                                : pairs[i].first == 0 ? "not covered"
                                                      : concat("covered: (", pairs[i].first, ',', pairs[i].second, ')');
    lines.push_back(concat("  C", i + 1, "-Pair: ", verdict));
    if (!conditions[i].constant) shown += {1, conditions[i].independent ? 1U : 0U};
  }
  lines.insert(lines.end(), {concat("  MC/DC Coverage for Decision: ", two_decimals(percent_of(shown)), '%'), ""});
  return lines;
}

}  // namespace covkit::detail::llvm_export
