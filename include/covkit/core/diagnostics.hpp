// Warnings and progress go to the caller's callbacks: the library never prints.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/limits.hpp>
#include <covkit/core/result.hpp>
#include <covkit/core/warning_kinds.hpp>

namespace covkit {

struct warning {
  /// For programs: one of the constants in warning_kind. The text outlives the warning.
  std::string_view kind = {};
  std::string message = {};
  location where = {};
  /// How often it happened. Above 1, the message and place are those of the first time.
  std::uint64_t count = 1;
};

inline std::string to_string(const warning& note) {
  std::string text = detail::locate(note.where, note.message);
  if (note.count > 1) text += " (and " + std::to_string(note.count - 1) + " more like it)";
  return text;
}

using warning_handler = std::function<void(const warning&)>;

struct progress {
  std::string_view stage = {};
  std::uint64_t done = 0;
  std::uint64_t total = 0;
};

using progress_handler = std::function<void(const progress&)>;

/// What every reader takes besides its bytes.
struct read_options {
  /// What to call the input in errors and warnings.
  std::string name = {};
  warning_handler on_warning = {};
  covkit::limits limits = {};
};

namespace detail {

inline void warn(const warning_handler& handler, std::string_view kind, std::string message, location where = {}) {
  if (handler) handler(warning{kind, std::move(message), std::move(where)});
}

/// The error for `what` (such as "a function of 4000000000 blocks") being past limits::`field`.
inline error past_limit(const std::string& what, std::string_view field, std::uint64_t limit, location where = {}) {
  return {error_code::limit, what + " is past the limit " + std::string(field) + " (" + std::to_string(limit) + ")",
          std::move(where)};
}

}  // namespace detail
}  // namespace covkit
