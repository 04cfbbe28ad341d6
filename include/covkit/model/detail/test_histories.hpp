// Keeps for many things the tests that ran each, while the tests come one by one.
//
// Things with the same history share one node of a tree, and a test only moves the things that it ran to a child. So a
// test costs a few bytes for each group of things that it tells apart, and no set is spelled out before the end.
#pragma once

#include <cstdint>
#include <vector>

#include <covkit/model/detail/test_table_builder.hpp>

namespace covkit::detail {

/// A history is the number of a node. That of a thing which nobody ran is 0.
class test_histories {
 public:
  /// Gives a number for extend(). The table need not have its sets before spell_out().
  std::uint32_t add_member(const shared_table& table, test_mark mark) {
    if (table && (tables_.empty() || tables_.back() != table)) tables_.push_back(table);
    members_.push_back({table.get(), mark});
    return static_cast<std::uint32_t>(members_.size() - 1);
  }

  /// It may make a second node for one set, which costs a little memory and changes no result.
  std::uint32_t extend(std::uint32_t history, std::uint32_t added) {
    const std::uint32_t youngest = nodes_[history].youngest;
    if (youngest != 0 && nodes_[youngest].member == added) return youngest;
    nodes_.push_back({history, added});
    return nodes_[history].youngest = static_cast<std::uint32_t>(nodes_.size() - 1);
  }

  test_mark spell_out(std::uint32_t history, test_table_builder& sets) const {
    test_mark outside = by_nobody;
    for (; history != 0; history = nodes_[history].parent) {
      const member& each = members_[nodes_[history].member];
      outside |= each.mark & outside_tests;
      if (set_of_mark(each.mark) != 0) sets.gather(*each.table, set_of_mark(each.mark));
    }
    return mark_of_set(sets.close_set()) | outside;
  }

 private:
  /// Stands for its parent's tests and those of one member.
  struct node {
    std::uint32_t parent = 0;
    std::uint32_t member = 0;
    /// The child that was made last, or 0.
    std::uint32_t youngest = 0;
  };

  struct member {
    const test_table* table = nullptr;
    test_mark mark = by_nobody;
  };

  std::vector<node> nodes_ = std::vector<node>(1);
  std::vector<member> members_;
  std::vector<shared_table> tables_;
};

}  // namespace covkit::detail
