// Measures a mangled C++ name without demangling it.
//
// A back reference, a template parameter or a pack expansion repeats an earlier part of the name, so ten bytes can
// double the demangled text. The runtime's demangler has no limit and cannot be stopped, so it is asked only about
// names that are known to be small. A name that cannot be followed has no measure.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include <covkit/core/detail/itanium_expressions.hpp>
#include <covkit/core/detail/itanium_names.hpp>
#include <covkit/core/detail/itanium_types.hpp>

namespace covkit::detail::itanium {

/// The size of the demangled name, or more. Only keywords may be longer than they are charged for.
/// `symbol` starts with "_Z".
inline std::optional<double> demangled_size(std::string_view symbol) {
  symbol.remove_prefix(2);
  std::optional<double> most;
  for (const bool old_scopes : {false, true}) {
    size_walk first(symbol, {.old_scopes = old_scopes});
    std::optional<double> size = first.run();
    if (size && first.longest_pack() > 1) size = size_walk(symbol, {first.longest_pack(), old_scopes}).run();
    most = std::max(most, size);
    if (!first.has_ambiguous_scope()) break;
  }
  return most;
}

}  // namespace covkit::detail::itanium
