// MC/DC of one decision: from the bits that a program set to the conditions that it showed to matter.
//
// The conditions form a graph whose root has id 0. Each path through it is a test vector with a bit
// of its own, and the value of its last condition is the outcome.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/format/llvm/detail/mapping_decoder.hpp>

namespace covkit::detail::covmap {

/// LLVM 18 numbers a vector by the set of its true conditions, later releases by its path.
enum class vector_numbering : bool { by_values, by_path };

/// Counts down limits::graph_steps.
class step_budget {
 public:
  explicit step_budget(std::uint64_t steps) noexcept : left_(steps) {}

  bool spend(std::uint64_t steps) noexcept {
    exhausted_ |= steps > left_;
    left_ -= std::min(steps, left_);
    return !exhausted_;
  }
  bool exhausted() const noexcept { return exhausted_; }

 private:
  std::uint64_t left_;
  bool exhausted_ = false;
};

struct test_vector {
  bool outcome = false;
  /// Its number among the paths through the decision.
  std::uint64_t path = 0;
  /// For each condition, by id: 'T', 'F', or '-' if it was not evaluated.
  std::string values = {};
};

class decision_solver {
 public:
  /// What follows each condition, by id, when it is false and when it is true.
  using graph = std::span<const std::array<std::uint32_t, 2>>;

  /// False if the graph is not one that a compiler writes. Bits beyond the bitmap count as clear.
  bool solve(graph next, std::uint32_t bitmap_index, vector_numbering numbering, std::string_view bitmap,
             step_budget& steps) {
    if (!number_paths(next)) return false;
    path_offsets_ = offsets_;
    std::uint64_t first_bit = bitmap_index - paths_;  // The index marks the end.
    if (numbering == vector_numbering::by_values) {
      if (next.size() > 32) return false;
      first_bit = std::uint64_t{8} * bitmap_index;
      for (std::size_t id = 0; id < next.size(); ++id) offsets_[id] = {0, std::uint64_t{1} << id};
    } else if (paths_ > bitmap_index) {
      return false;
    }
    words_ = (next.size() + 63) / 64;
    independent_.assign(words_, 0);
    for (auto& vectors : executed_) vectors.clear();
    if (first_bit / 8 < bitmap.size()) {
      find_executed(next, first_bit, bitmap, steps);
      find_pairs(steps);
    }
    return true;
  }

  bool is_independent(std::uint32_t id) const noexcept { return (independent_[id / 64] >> id % 64 & 1U) != 0; }

  /// The vectors that ran: first the false ones, and each kind in the order of their paths.
  std::vector<test_vector> executed() const {
    std::vector<test_vector> all;
    for (const unsigned outcome : {0U, 1U}) {
      for (std::size_t at = 0; at < executed_[outcome].size(); at += 2 * words_) {
        const std::uint64_t* const words = &executed_[outcome][at];
        test_vector each{outcome == 1, 0, std::string(widths_.size(), '-')};
        for (std::size_t id = 0; id < each.values.size(); ++id) {
          if ((words[id / 64] >> id % 64 & 1U) == 0) continue;
          const auto value = static_cast<std::size_t>(words[words_ + id / 64] >> id % 64 & 1U);
          each.values[id] = "FT"[value];
          each.path += path_offsets_[id][value];
        }
        all.push_back(std::move(each));
      }
    }
    std::sort(all.begin(), all.end(), [](const test_vector& a, const test_vector& b) {
      return std::pair(a.outcome, a.path) < std::pair(b.outcome, b.path);
    });
    return all;
  }

 private:
  struct exit_edge {
    std::uint32_t id;
    unsigned value;
  };

  struct visit {
    std::uint32_t id;
    unsigned next_value;
    std::uint64_t bit;
  };

  /// Gives each edge an offset, such that the sums along the paths are 0, 1, 2 and so on.
  /// The order is clang's, ties included.
  bool number_paths(graph next) {
    if (!count_inputs(next)) return false;
    widths_.assign(next.size(), 0);
    offsets_.resize(next.size());
    exits_.clear();
    widths_[0] = 1;
    ready_.assign(1, 0);
    for (std::size_t done = 0; done < ready_.size(); ++done) {
      const std::uint32_t id = ready_[done];
      if (widths_[id] > none) return false;
      for (const unsigned value : {0U, 1U}) {
        const std::uint32_t to = next[id][value];
        if (to == none) {
          exits_.push_back({id, value});
          continue;
        }
        offsets_[id][value] = widths_[to];
        widths_[to] += widths_[id];
        if (--inputs_[to] == 0) ready_.push_back(to);
      }
    }
    sort_stably(exits_.begin(), exits_.end(),
                [&](const exit_edge& a, const exit_edge& b) { return widths_[a.id] > widths_[b.id]; });
    paths_ = 0;
    for (const exit_edge& edge : exits_) {
      offsets_[edge.id][edge.value] = paths_;
      paths_ += widths_[edge.id];
    }
    return ready_.size() == next.size();  // Otherwise there is a loop, or a second root.
  }

  bool count_inputs(graph next) {
    inputs_.assign(next.size(), 0);
    for (const auto& edges : next) {
      for (const std::uint32_t to : edges) {
        if (to == none) continue;
        if (to == 0 || to >= next.size()) return false;
        ++inputs_[to];
      }
    }
    return !next.empty();
  }

  /// A vector is two sets of conditions: those that were evaluated, then those that were true.
  void find_executed(graph next, std::uint64_t first_bit, std::string_view bitmap, step_budget& steps) {
    current_.assign(2 * words_, 0);
    stack_.assign(1, {0, 0, first_bit});
    while (!stack_.empty() && steps.spend(1)) {
      const visit top = stack_.back();
      ++stack_.back().next_value;
      set(top.id, top.next_value < 2, top.next_value == 1);
      if (top.next_value == 2) {
        stack_.pop_back();
        continue;
      }
      const std::uint64_t bit = top.bit + offsets_[top.id][top.next_value];
      if (const std::uint32_t to = next[top.id][top.next_value]; to != none) {
        stack_.push_back({to, 0, bit});
      } else if (is_set(bitmap, bit) && steps.spend(16 * words_)) {
        auto& vectors = executed_[top.next_value];
        vectors.insert(vectors.end(), current_.begin(), current_.end());
      }
    }
  }

  static bool is_set(std::string_view bitmap, std::uint64_t bit) noexcept {
    return bit / 8 < bitmap.size() &&
           (static_cast<unsigned char>(bitmap[static_cast<std::size_t>(bit / 8)]) >> bit % 8 & 1) != 0;
  }

  void set(std::uint32_t id, bool evaluated, bool value) noexcept {
    const std::uint64_t mask = std::uint64_t{1} << id % 64;
    const auto assign = [&](std::uint64_t& word, bool on) { word = on ? word | mask : word & ~mask; };
    assign(current_[id / 64], evaluated);
    assign(current_[words_ + id / 64], value);
  }

  void find_pairs(step_budget& steps) noexcept {
    const auto& [falses, trues] = executed_;
    for (std::size_t f = 0; f < falses.size() && steps.spend(trues.size() / 2); f += 2 * words_) {
      for (std::size_t t = 0; t < trues.size(); t += 2 * words_) mark_sole_difference(&falses[f], &trues[t]);
    }
  }

  void mark_sole_difference(const std::uint64_t* a, const std::uint64_t* b) noexcept {
    std::size_t at = 0;
    std::uint64_t sole = 0;
    for (std::size_t word = 0; word < words_; ++word) {
      const std::uint64_t differing = a[word] & b[word] & (a[words_ + word] ^ b[words_ + word]);
      if (differing == 0) continue;
      if (sole != 0 || !std::has_single_bit(differing)) return;
      at = word;
      sole = differing;
    }
    independent_[at] |= sole;
  }

  std::vector<std::uint32_t> inputs_;
  std::vector<std::uint32_t> ready_;
  /// How many paths lead to each condition.
  std::vector<std::uint64_t> widths_;
  std::vector<std::array<std::uint64_t, 2>> offsets_;
  /// The same, unless the bitmap goes by values.
  std::vector<std::array<std::uint64_t, 2>> path_offsets_;
  std::vector<exit_edge> exits_;
  std::uint64_t paths_ = 0;

  std::size_t words_ = 0;
  std::vector<visit> stack_;
  std::vector<std::uint64_t> current_;
  /// By outcome.
  std::array<std::vector<std::uint64_t>, 2> executed_;
  std::vector<std::uint64_t> independent_;
};

}  // namespace covkit::detail::covmap
