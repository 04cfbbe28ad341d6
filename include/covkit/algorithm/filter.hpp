// Adaptors between a reader and a sink, which select or rename source files:
//
//   copy(lcov::reader{text} | remap({{"/build", "/src"}}) | extract({"/src/*"}), sink);
//
// Patterns are lcov 1.16's: anchored, `*` is any run of bytes and `?` any one, "/" included.
// A reader with `next_if(wanted)` is told which paths are wanted, and skips the others unparsed.
// It must yield the record for which `wanted` last returned true.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/path_patterns.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/model/detail/next_if.hpp>

namespace covkit {

namespace detail {

/// `Step` gives a file's new path, or nothing to drop the file. It may have a finish().
template <class Reader, class Step>
class adapted_reader {
 public:
  adapted_reader(Reader&& from, Step step) : from_(std::forward<Reader>(from)), step_(std::move(step)) {}

  result<const file_view*> next() {
    return next_if([](std::string_view) { return true; });
  }

  template <class Wanted>
  result<const file_view*> next_if(const Wanted& wanted) {
    const auto place = [&](std::string_view path) {
      path_ = step_(path);
      return path_ && wanted(std::string_view(*path_));
    };
    COVKIT_ASSIGN(const file_view* file, detail::next_if(from_, place));
    if (file == nullptr) {
      if constexpr (requires { step_.finish(); }) step_.finish();
      return nullptr;
    }
    file_ = *file;
    file_.path = *path_;
    return &file_;
  }

 private:
  Reader from_;
  Step step_;
  std::optional<std::string> path_;
  file_view file_;
};

template <class Step>
struct adaptor {
  Step step;
};

/// Keeps a reference to a named reader, and takes over a temporary one.
template <reader<file_view> Reader, class Step>
adapted_reader<Reader, Step> operator|(Reader&& from, adaptor<Step> through) {
  return {std::forward<Reader>(from), std::move(through.step)};
}

struct pattern_step {
  pattern_list patterns;
  bool keeps_matches;
  warning_handler on_warning;

  std::optional<std::string> operator()(std::string_view path) {
    if (patterns.matches(path) != keeps_matches) return std::nullopt;
    return std::string(path);
  }
  void finish() { patterns.warn_unused(std::exchange(on_warning, {})); }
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
  auto step = [wanted = std::move(wanted)](std::string_view path) mutable {
    return wanted(path) ? std::optional<std::string>(path) : std::nullopt;
  };
  return detail::adaptor<decltype(step)>{std::move(step)};
}

}  // namespace covkit
