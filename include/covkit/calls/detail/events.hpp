// Turns the name of a measured or derived event into a weight for each column of a call graph.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/counters.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/model/call_graph.hpp>

namespace covkit::detail::calls {

using event_weights = std::vector<double>;

inline double weighted_cost(const event_weights& weights, std::span<const std::uint64_t> costs) noexcept {
  double sum = 0;
  for (std::size_t i = 0; i < costs.size(); ++i) sum += weights[i] * static_cast<double>(costs[i]);
  return sum;
}

/// Measured events, then derived ones. An entry stays empty until all its terms are known.
class event_solver {
 public:
  explicit event_solver(const call_graph& graph)
      : events_(graph.events().begin(), graph.events().end()), width_(events_.size()) {
    events_.insert(events_.end(), graph.derived_events().begin(), graph.derived_events().end());
    weights_.resize(events_.size());
    for (std::size_t i = 0; i < width_; ++i) {
      weights_[i].resize(width_);
      weights_[i][i] = 1;
    }
    for (bool progress = true; progress;) {
      progress = false;
      for (std::size_t i = width_; i < events_.size(); ++i) progress |= weights_[i].empty() && solve(i);
    }
  }

  result<event_weights> weights(std::string_view name) const {
    const std::size_t at = find_event(events_, name);
    if (at == events_.size()) {
      std::string message = concat("the profile has no event ", excerpt(name), "; it has");
      for (const call_event& event : events_) message += ' ' + printable(event.name);
      return error{error_code::argument, std::move(message)};
    }
    if (!weights_[at].empty()) return weights_[at];
    return error{error_code::malformed, concat("the formula of the event ", excerpt(name),
                                               " is circular, overflows, or uses an event that was not measured")};
  }

 private:
  bool solve(std::size_t event) {
    event_weights sum(width_);
    for (const call_event::term& term : events_[event].formula) {
      const std::size_t at = find_event(events_, term.event);
      if (at == events_.size() || weights_[at].empty()) return false;
      for (std::size_t i = 0; i < width_; ++i) {
        sum[i] += static_cast<double>(term.factor) * weights_[at][i];
        if (sum[i] > static_cast<double>(largest_count)) return false;
      }
    }
    weights_[event] = std::move(sum);
    return !weights_[event].empty();
  }

  std::vector<call_event> events_;
  std::size_t width_;
  std::vector<event_weights> weights_;
};

}  // namespace covkit::detail::calls
