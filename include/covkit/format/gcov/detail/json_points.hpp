// The branches and decisions of a line in gcov's JSON, which gcovr's JSON has in the same form.
//
// Each function reads one object. `other` gets the name of any member that is not known here, and reads or skips it.
#pragma once

#include <algorithm>
#include <cstdint>

#include <covkit/codec/json_report.hpp>
#include <covkit/format/gcov/detail/points.hpp>

namespace covkit::detail::gcov {

template <class Other>
branch_kind read_branch_kind(json_report& json, const Other& other) {
  branch_kind found = branch_kind::plain;
  for (json.open_object(); const auto key = json.next_key();) {
    if (key == "throw" || key == "fallthrough") {
      const branch_kind kind = key == "throw" ? branch_kind::exception : branch_kind::fallthrough;
      if (!json.take_null() && json.boolean()) found = std::max(found, kind);
    } else {
      other(key);
    }
  }
  return found;
}

template <class Other>
decision_outcome read_decision(json_report& json, const Other& other) {
  const auto read_below = [&json](std::uint32_t end) {
    const auto number = json.integer<std::uint32_t>();
    if (number >= end) json.lacks("a decision of at most 64 conditions");
    return number < end ? number : 0;
  };
  decision_outcome found{0, UINT64_MAX, UINT64_MAX};
  for (json.open_object(); const auto key = json.next_key();) {
    if (key == "count") {
      found.terms = read_below(2 * most_terms + 1) / 2;
    } else if (key == "not_covered_true" || key == "not_covered_false") {
      std::uint64_t& shown = key == "not_covered_true" ? found.when_true : found.when_false;
      for (json.open_array(); json.next_item();) shown &= ~(std::uint64_t{1} << read_below(most_terms));
    } else {
      other(key);
    }
  }
  return found;
}

}  // namespace covkit::detail::gcov
