// Evaluates the counter expressions of one function, without recursion and each only once.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include <covkit/core/counters.hpp>
#include <covkit/format/llvm/detail/mapping_decoder.hpp>
#include <covkit/model/detail/conflicts.hpp>

namespace covkit::detail::covmap {

/// A 128-bit count in two's complement. Racing threads, exit() and longjmp make differences
/// negative, and llvm-cov lets those cancel in later sums; so they are cut off only at the very end.
/// As in llvm-cov, a negative count compares above all others.
struct wide_count {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  friend constexpr auto operator<=>(const wide_count&, const wide_count&) = default;
  friend constexpr wide_count operator+(wide_count a, wide_count b) noexcept {
    return {a.high + b.high + (a.low + b.low < a.low ? 1U : 0U), a.low + b.low};
  }
  friend constexpr wide_count operator-(wide_count a, wide_count b) noexcept {
    return {a.high - b.high - (a.low < b.low ? 1U : 0U), a.low - b.low};
  }
};

/// Brings counts into range, and remembers what that took.
struct count_clamp {
  bool negative = false;
  bool saturated = false;

  constexpr std::uint64_t operator()(wide_count count) noexcept {
    if (count.high == 0) return count.low;
    const bool below = count.high >> 63 != 0;
    (below ? negative : saturated) = true;
    return below ? 0 : largest_count;
  }
};

inline void report(const count_clamp& clamp, std::string_view path, const warning_handler& on_warning) {
  if (clamp.saturated) warn_saturated(on_warning, path);
  if (!clamp.negative) return;
  warn(on_warning, warning_kind::negative_count,
       concat("a count of ", path,
              " comes out negative, and reads as 0. Calls that never return cause that, and "
              "threads that race on counters; -fprofile-update=atomic stops the latter"));
}

inline error circular_expression(location where) {
  return {error_code::malformed, "coverage mapping: a counter expression depends on itself", std::move(where)};
}

struct region_counts {
  wide_count count;
  wide_count false_count;
};

class count_evaluator {
 public:
  enum class outcome : std::uint8_t { done, counter_missing, circular };

  /// One entry for each region, after a run() that is done.
  const std::vector<region_counts>& counts() const noexcept { return counts_; }

  /// Without `counters` the function never ran.
  outcome run(const function_map& map, std::optional<counters_view> counters) {
    counters_ = counters;
    outcome_ = outcome::done;
    states_.assign(map.expressions.size(), state::unseen);
    operands_.resize(map.expressions.size());
    counts_.resize(map.regions.size());
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      counts_[i] = {evaluate(map, map.regions[i].count), evaluate(map, map.regions[i].false_count)};
    }
    return outcome_;
  }

  /// As run() for counters that are all 0.
  void run_idle(const function_map& map) { counts_.assign(map.regions.size(), {}); }

 private:
  enum class state : std::uint8_t { unseen, waiting, known };

  wide_count evaluate(const function_map& map, term wanted) {
    if (wanted == 0) return {};
    if (is_unknown(wanted) && outcome_ != outcome::circular) solve(map, index_of(wanted));
    return value_of(wanted);
  }

  bool is_unknown(term value) const noexcept {
    return is_expression(value) && states_[index_of(value)] != state::known;
  }

  void solve(const function_map& map, std::uint32_t expression) {
    stack_.assign(1, expression);
    while (!stack_.empty()) {
      const std::uint32_t top = stack_.back();
      const auto [left, right] = map.expressions[top];
      states_[top] = state::waiting;
      if (is_unknown(left) || is_unknown(right)) {
        stack_.push_back(index_of(is_unknown(left) ? left : right));
        if (states_[stack_.back()] == state::unseen) continue;
        outcome_ = outcome::circular;
        return;
      }
      operands_[top] = {value_of(left), value_of(right)};
      states_[top] = state::known;
      stack_.pop_back();
    }
  }

  // The operator is in the reference, so an expression keeps its operands and not its value.
  wide_count value_of(term value) noexcept {
    const std::uint32_t index = index_of(value);
    if (is_expression(value)) {
      const auto& [left, right] = operands_[index];
      return kind_of(value) == term_kind::sum ? left + right : left - right;
    }
    if (value == 0 || !counters_) return {};
    if (index < counters_->size()) return {0, (*counters_)[index]};
    if (outcome_ == outcome::done) outcome_ = outcome::counter_missing;
    return {};
  }

  std::optional<counters_view> counters_;
  outcome outcome_ = outcome::done;
  std::vector<state> states_;
  std::vector<std::array<wide_count, 2>> operands_;
  std::vector<std::uint32_t> stack_;
  std::vector<region_counts> counts_;
};

}  // namespace covkit::detail::covmap
