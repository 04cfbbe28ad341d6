// Adaptors between a reader and a sink, which select or rename source files:
//
//   copy(lcov::reader{text} | remap({{"/build", "/src"}}) | extract({"/src/*"}), sink);
//
// Patterns are lcov 1.16's: anchored, `*` is any run of bytes and `?` any one, "/" included.
// extract, remove and keep_if also take a profile reader, whose functions they select by name as the profile spells
// it, and a call profile's reader, whose functions they select by source file.
//
// A reader with `next_if(wanted)` is told which paths are wanted, and skips the others unparsed.
// It must yield the record for which `wanted` last returned true.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/adaptors.hpp>
#include <covkit/algorithm/detail/path_patterns.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/core/stream.hpp>

namespace covkit {

namespace detail {

struct pattern_step {
  pattern_list patterns;
  bool keeps_matches;
  warning_handler on_warning;

  bool keeps(std::string_view text) { return patterns.matches(text) == keeps_matches; }
  std::optional<std::string> operator()(std::string_view path) {
    return keeps(path) ? std::optional<std::string>(path) : std::nullopt;
  }

  result<void> finish(bool of_functions = false) {
    const warning_handler handler = std::exchange(on_warning, {});
    if (of_functions) {
      patterns.warn_unused(handler, " no function; a pattern must match a whole name, as the profile spells it");
    } else {
      patterns.warn_unused(handler);
    }
    return {};
  }
};

template <class Wanted>
struct predicate_step {
  Wanted keeps;

  std::optional<std::string> operator()(std::string_view path) {
    return keeps(path) ? std::optional<std::string>(path) : std::nullopt;
  }
};

}  // namespace detail

/// Only the files that match a pattern. At the end, `on_warning` hears of patterns that matched nothing.
inline auto extract(std::vector<std::string> patterns, warning_handler on_warning = {}) {
  return detail::adaptor<detail::pattern_step>{
      {detail::pattern_list(std::move(patterns)), true, std::move(on_warning)}};
}

/// All but the files that match a pattern.
inline auto remove(std::vector<std::string> patterns, warning_handler on_warning = {}) {
  return detail::adaptor<detail::pattern_step>{
      {detail::pattern_list(std::move(patterns)), false, std::move(on_warning)}};
}

/// Renames files by the first rule that matches at a path boundary.
inline auto remap(std::vector<path_mapping> rules) {
  return detail::adaptor<detail::path_mapper>{detail::path_mapper(std::move(rules))};
}

/// Only the files for which `wanted(path)` holds.
template <std::predicate<std::string_view> Wanted>
auto keep_if(Wanted wanted) {
  return detail::adaptor<detail::predicate_step<Wanted>>{{std::move(wanted)}};
}

}  // namespace covkit
