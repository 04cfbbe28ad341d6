// What most tests need: doctest, sample data, and ways to look at errors and warnings.
#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>

#include <covkit/core/diagnostics.hpp>

#include "support/files.hpp"

namespace testing {

/// Fails the test unless `text` has `part` in it.
inline void check_contains(std::string_view text, std::string_view part) {
  INFO("text: ", std::string(text), "\nwanted: ", std::string(part));
  CHECK(covkit::detail::contains(text, part));
}

/// Fails the test unless the outcome is an error with this code whose full text has `part` in it.
template <class T>
void check_fails(const covkit::result<T>& outcome, covkit::error_code code, std::string_view part) {
  INFO("wanted an error with: ", std::string(part));
  CHECK_FALSE(static_cast<bool>(outcome));
  if (outcome) return;
  check_contains(to_string(outcome.error()), part);
  CHECK(outcome.error().code == code);
}

class warning_list {
 public:
  covkit::warning_handler handler() {
    return [this](const covkit::warning& note) { all_.push_back(note); };
  }

  const std::vector<covkit::warning>& all() const { return all_; }

  /// The warnings of one kind, a line each. Empty if there were none.
  std::string of(std::string_view kind) const {
    std::string text;
    for (const covkit::warning& note : all_) {
      if (note.kind == kind) text += to_string(note) + '\n';
    }
    return text;
  }

 private:
  std::vector<covkit::warning> all_;
};

}  // namespace testing
