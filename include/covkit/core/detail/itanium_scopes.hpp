// Other spellings of a mangled C++ name, which have no scope that can be read in two ways.
//
// The demangler of GCC 11 and 12 first reads "sr1A..." as a list of scopes. If it fails inside that list it goes on
// from wherever it stopped, and may never end. It has no such fault with these spellings.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <covkit/core/detail/itanium_size.hpp>

namespace covkit::detail::itanium {

/// A::B::c becomes the call A(B, c), whose parts are read and numbered alike. So a demangler that can read the result
/// does not fail inside a list of `symbol`, which starts with "_Z".
inline std::optional<std::string> scopes_as_calls(std::string_view symbol) {
  std::string calls(symbol);
  char* const text = calls.data() + 2;
  const auto respell = [text](std::size_t start, std::size_t name, std::size_t end) {
    std::copy_n("cl", 2, text + start);
    *std::copy(text + name, text + end, text + name - 1) = 'E';
  };
  if (!size_walk(symbol.substr(2), {}).visit_scopes(respell)) return std::nullopt;
  return calls;
}

/// For the older reading, in which the scope is one type. As a nested name, that means the same.
inline std::optional<std::string> scopes_as_nested_names(std::string_view symbol) {
  std::string before(symbol.size(), '\0');
  char* const marks = before.data() + 2;
  const auto bracket = [marks](std::size_t start, std::size_t name, std::size_t) {
    marks[start + 2] = 'N';
    marks[name] = 'E';
  };
  if (!size_walk(symbol.substr(2), {.old_scopes = true}).visit_scopes(bracket)) return std::nullopt;
  std::string nested;
  for (std::size_t i = 0; i < symbol.size(); ++i) {
    if (before[i] != '\0') nested += before[i];
    nested += symbol[i];
  }
  return nested;
}

}  // namespace covkit::detail::itanium
