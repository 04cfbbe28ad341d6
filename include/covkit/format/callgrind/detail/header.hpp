// The header lines that say what a cost line holds: "positions:", "events:" and "event:".
// Errors have no place; the reader adds it.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/text.hpp>
#include <covkit/core/result.hpp>
#include <covkit/model/call_record.hpp>

namespace covkit::detail::callgrind {

inline error expected(std::string_view what, std::string_view found) {
  return {error_code::malformed,
          concat("expected ", what, ", found ", found.empty() ? "the end of the line" : excerpt(found))};
}

/// Removes and returns what stands before the first of `stops`, and the blanks after it.
constexpr std::string_view take_word(std::string_view& text, std::string_view stops = " \t\r") noexcept {
  const std::string_view word = text.substr(0, text.find_first_of(stops));
  text = trim(text.substr(word.size()));
  return word;
}

struct position_columns {
  bool address = false;
  bool block = false;
  bool line = true;
};

inline result<position_columns> parse_positions(std::string_view text) {
  position_columns columns{.line = false};
  std::string_view rest = text;
  std::string_view word = take_word(rest);
  for (const auto& [name, present] :
       {std::pair{"instr", &columns.address}, std::pair{"bb", &columns.block}, std::pair{"line", &columns.line}}) {
    *present = word == name;
    if (*present) word = take_word(rest);
  }
  if (text.empty() || !word.empty()) return expected("some of \"instr bb line\", in that order", text);
  return columns;
}

/// "Ir + 10 Bm + 100 * LLm"
inline result<std::vector<call_event::term>> parse_formula(std::string_view text) {
  std::vector<call_event::term> terms;
  for (bool more = true; more;) {
    more = contains(text, "+");
    const std::string_view whole = trim(take_until(text, '+'));
    const std::string_view digits = whole.substr(0, whole.find_first_not_of("0123456789"));
    const auto factor = parse_number(digits.empty() ? "1" : digits);
    std::string_view rest = trim(whole.substr(digits.size()));
    if (!digits.empty() && consume(rest, "*")) rest = trim(rest);
    const std::string_view name = take_word(rest, " \t\r*");
    if (!factor || name.empty() || !rest.empty()) return expected("a term such as \"10 * Dr\"", whole);
    if (terms.size() == most_call_events) return expected("a shorter sum", whole);
    terms.push_back({*factor, std::string(name)});
  }
  return terms;
}

/// The events of the current part. An "event:" line may stand before or after "events:".
class event_list {
 public:
  const std::vector<call_event>& measured() const noexcept { return measured_; }
  const std::vector<call_event>& derived() const noexcept { return derived_; }

  /// "Ir Dr Dw"
  result<void> set_columns(std::string_view text) {
    if (text.empty()) return expected("the name of an event", text);
    measured_.clear();
    while (!text.empty()) {
      const std::string_view name = take_word(text);
      if (find_event(measured_, name) < measured_.size()) return expected("each event once", name);
      COVKIT_TRY(store(measured_, {std::string(name)}));
    }
    apply_definitions();
    return {};
  }

  /// "Name = formula : description", where either may be missing.
  result<void> define(std::string_view text) {
    std::string_view head = trim(take_until(text, ':'));
    call_event event{std::string(take_word(head, " \t\r=")), std::string(trim(text))};
    if (event.name.empty()) return expected("the name of an event", head);
    if (consume(head, "=")) {
      COVKIT_ASSIGN(event.formula, parse_formula(head));
    } else if (!head.empty()) {
      return expected("\"=\" or \":\"", head);
    }
    COVKIT_TRY(store(definitions_, std::move(event)));
    apply_definitions();
    return {};
  }

 private:
  // A later line adds to what is known of an event.
  static result<void> store(std::vector<call_event>& events, call_event event) {
    const std::size_t at = find_event(events, event.name);
    if (at == most_call_events) return error{error_code::unsupported, concat("more than ", at, " events")};
    if (at == events.size()) events.push_back({event.name});
    if (!event.description.empty()) events[at].description = std::move(event.description);
    if (!event.formula.empty()) events[at].formula = std::move(event.formula);
    return {};
  }

  // What was measured is not derived, whatever formula it is given.
  void apply_definitions() {
    derived_.clear();
    for (const call_event& definition : definitions_) {
      if (const std::size_t at = find_event(measured_, definition.name); at < measured_.size()) {
        measured_[at].description = definition.description;
      } else if (!definition.formula.empty()) {
        derived_.push_back(definition);
      }
    }
  }

  std::vector<call_event> measured_;
  std::vector<call_event> derived_;
  std::vector<call_event> definitions_;
};

}  // namespace covkit::detail::callgrind
