// Collects what each function of one object file says about each line, and then adds it up as gcov does.
//
// Functions that start on one line, such as the instances of a template, form a group. A member keeps its own lines
// apart: their counts add up, and so do their branches, by position. All other mentions of a line share one count and
// one list of branches. Groups are known only at the end of the notes, so adding up waits until then.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include <covkit/core/detail/numbering.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/format/gcov/detail/points.hpp>
#include <covkit/format/gcov/detail/records.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit::detail::gcov {

inline constexpr std::uint32_t none = 0xffffffff;

/// What one function says about one line.
struct line_share {
  /// From the blocks attached to the line, or else the sum of those that mention it.
  std::uint64_t count = 0;
  std::uint32_t line = 0;
  /// The line on which the function starts, if this one is between that and its end.
  std::uint32_t function_start = none;
  std::uint32_t branches = 0;
  bool attached = false;
  bool has_unexecuted_block = false;
};

class line_table {
 public:
  /// Reserves for notes of this size. Memory that stays untouched costs nothing, while growing copies.
  void expect(std::size_t notes_size) {
    lines_.reserve(notes_size / 128);
    shares_.reserve(notes_size / 64);
    arcs_.reserve(notes_size / 128);
  }

  /// The table's own number for a line, which the other members go by.
  std::uint32_t find_line(std::uint32_t file, std::uint32_t number) {
    const std::uint64_t key = std::uint64_t{file} << 32 | number;
    if (key / page_size != last_page_key_) {
      last_page_key_ = key / page_size;
      last_page_ = page_keys_.find_or_add(last_page_key_);
      if (last_page_ == pages_.size()) pages_.emplace_back().fill(none);
    }
    std::uint32_t& line = pages_[last_page_][number % page_size];
    if (line == none) {
      line = static_cast<std::uint32_t>(lines_.size());
      lines_.emplace_back().key = key;
    }
    return line;
  }

  void add_function(std::uint32_t file, const function& key, std::uint64_t count) {
    if (functions_.size() <= file) functions_.resize(std::size_t{file} + 1);
    functions_[file].push(key, clamp(count));
  }

  /// Notes that a function starts here, which makes a group if another does.
  void mark_start(std::uint32_t line) noexcept { ++lines_[line].function_starts; }

  /// Shares from `first` on are the current function's. Returns its share of the line, made if it is new.
  std::uint32_t find_share(std::uint32_t line, std::uint32_t first) {
    std::uint32_t& last = lines_[line].last_share;
    if (last == none || last < first) {
      last = share_count();
      shares_.emplace_back().line = line;
    }
    return last;
  }

  std::uint32_t share_count() const noexcept { return static_cast<std::uint32_t>(shares_.size()); }
  line_share& share(std::uint32_t index) noexcept { return shares_[index]; }

  /// Branches must come in the order of their shares.
  void add_branch(line_share& of, std::uint64_t count, branch_kind kind) {
    ++of.branches;
    arcs_.push_back({count, kind});
  }
  std::size_t branch_count() const noexcept { return arcs_.size(); }

  void add_decision(std::uint32_t line, const decision_outcome& outcome) {
    decisions_.push_back({lines_[line].key, outcome});
  }

  /// Call once, when all functions are in.
  void add_up(bool drop_exception_branches, std::uint32_t dropped_block) {
    dropped_block_ = dropped_block;
    add_up_lines();
    list_lines_in_order();
    std::sort(decisions_.begin(), decisions_.end(), [](const auto& a, const auto& b) { return a.key < b.key; });
    add_up_branches(drop_exception_branches);
  }

  /// Call after add_up().
  void keep_only_conditions() noexcept {
    functions_.clear();
    order_.clear();
  }

  /// Hands over the points of one file. Call it for files in ascending order.
  [[gnu::flatten]] void emit(std::uint32_t file, file_builder& to) {
    if (file < functions_.size()) std::swap(builder_access::data(to).functions, functions_[file]);
    // One file has most of an object's points, and growing step by step would copy them several times.
    builder_access::data(to).lines.reserve(order_.size());
    builder_access::data(to).branches.reserve(sums_.size());
    for (; next_line_ < order_.size() && lines_[order_[next_line_]].key >> 32 == file; ++next_line_) {
      const line_state& line = lines_[order_[next_line_]];
      if (line.last_share == none) continue;
      const auto number = static_cast<std::uint32_t>(line.key);
      to.add_line(number, line.total);
      for (std::uint32_t id = 0; id < line.branches; ++id) {
        const branch_sum& sum = sums_[line.first_branch + id];
        if (sum.kept) to.add(branch{number, 0, id, sum.kind, sum.evaluated}, sum.count);
        if (!sum.kept && dropped_block_ != 0) to.add(branch{number, dropped_block_, id, branch_kind::exception}, 0);
      }
    }
    for (; next_decision_ < decisions_.size() && decisions_[next_decision_].key >> 32 == file; ++next_decision_) {
      const placed_decision& each = decisions_[next_decision_];
      add_conditions(to, static_cast<std::uint32_t>(each.key), each.outcome);
    }
  }

  std::uint64_t negative_counts() const noexcept { return negatives_; }
  bool saturated() const noexcept { return saturated_; }

 private:
  struct line_state {
    /// The file in the high half, the line number in the low one.
    std::uint64_t key = 0;
    std::uint32_t last_share = none;
    std::uint32_t function_starts = 0;
    std::uint64_t total = 0;
    /// The shares that belong to no group, as one.
    line_share common;
    std::size_t first_branch = 0;
    std::uint32_t branches = 0;
    std::uint32_t next_common_branch = 0;
  };

  struct branch_arc {
    std::uint64_t count = 0;
    branch_kind kind = branch_kind::plain;
  };

  struct branch_sum {
    std::uint64_t count = 0;
    branch_kind kind = branch_kind::plain;
    bool evaluated = false;
    bool kept = false;
  };

  struct placed_decision {
    std::uint64_t key = 0;
    decision_outcome outcome;
  };

  bool is_apart(const line_share& share) const noexcept {
    return share.function_start != none && lines_[share.function_start].function_starts > 1;
  }

  // Counts do go negative: with setjmp, with fork, and with threads that race for a counter.
  std::uint64_t clamp(std::uint64_t count) noexcept {
    if (!is_negative(count)) return count;
    ++negatives_;
    return 0;
  }

  void list_lines_in_order() {
    std::vector<std::size_t> pages(pages_.size());
    std::iota(pages.begin(), pages.end(), 0);
    // They come in long runs, which this sort gains from.
    sort_stably(pages.begin(), pages.end(),
                [this](std::size_t a, std::size_t b) { return page_keys_[a] < page_keys_[b]; });
    order_.resize(lines_.size() + 1);
    std::uint32_t* next = order_.data();
    for (const std::size_t page : pages) {
      for (const std::uint32_t line : pages_[page]) {
        *next = line;
        next += line != none ? 1 : 0;
      }
    }
    order_.pop_back();
  }

  void add_up_lines() noexcept {
    for (const line_share& share : shares_) {
      line_state& line = lines_[share.line];
      if (is_apart(share)) {
        saturated_ |= add_count(line.total, clamp(share.count));
        line.branches = std::max(line.branches, share.branches);
        continue;
      }
      // One attached block, from any function, makes gcov ignore the blocks that only mention the line.
      line_share& common = line.common;
      if (share.attached && !common.attached) common.count = 0;
      common.attached |= share.attached;
      if (share.attached == common.attached) common.count += share.count;
      common.has_unexecuted_block |= share.has_unexecuted_block;
      common.branches += share.branches;
    }
    for (line_state& line : lines_) {
      saturated_ |= add_count(line.total, clamp(line.common.count));
      line.branches = std::max(line.branches, line.common.branches);
    }
  }

  void add_up_branches(bool drop_exceptions) {
    std::size_t total = 0;
    for (const std::uint32_t line : order_) {
      lines_[line].first_branch = std::exchange(total, total + lines_[line].branches);
    }
    sums_.resize(total);
    const branch_arc* next = arcs_.data();
    for (const line_share& share : shares_) {
      if (share.branches == 0) continue;
      line_state& line = lines_[share.line];
      const bool apart = is_apart(share);
      const line_share& whole = apart ? share : line.common;
      const bool evaluated = whole.count != 0 || !whole.has_unexecuted_block;
      branch_sum* sum = &sums_[line.first_branch + (apart ? 0 : line.next_common_branch)];
      if (!apart) line.next_common_branch += share.branches;
      for (std::uint32_t i = 0; i < share.branches; ++i, ++sum, ++next) {
        if (drop_exceptions && next->kind == branch_kind::exception) continue;
        if (evaluated) saturated_ |= add_count(sum->count, clamp(next->count));
        *sum = {sum->count, std::max(sum->kind, next->kind), sum->evaluated || evaluated, true};
      }
    }
  }

  /// Lines are found by pages of neighbours, since a function's lines lie close together.
  static constexpr std::size_t page_size = 32;
  numbering<std::uint64_t> page_keys_;
  std::vector<std::array<std::uint32_t, page_size>> pages_;
  std::uint64_t last_page_key_ = ~std::uint64_t{0};
  std::size_t last_page_ = 0;

  std::vector<line_state> lines_;
  std::vector<line_share> shares_;
  std::vector<branch_arc> arcs_;
  std::vector<placed_decision> decisions_;
  std::vector<column<function>> functions_;  // By file.
  std::vector<std::uint32_t> order_;
  std::vector<branch_sum> sums_;
  std::uint32_t dropped_block_ = 0;
  std::size_t next_line_ = 0;
  std::size_t next_decision_ = 0;
  std::uint64_t negatives_ = 0;
  bool saturated_ = false;
};

}  // namespace covkit::detail::gcov
