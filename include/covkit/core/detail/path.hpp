// Source paths as bytes. These functions look at text only, never at a disk.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <covkit/core/detail/text.hpp>

namespace covkit::detail {

constexpr bool is_separator(char c) noexcept { return c == '/' || c == '\\'; }

/// Also by the rules of Windows, since data is often read on another system than it came from.
constexpr bool is_absolute(std::string_view path) noexcept {
  return path.starts_with('/') || path.starts_with("\\\\") ||
         (path.size() > 2 && is_letter(path[0]) && path[1] == ':' && is_separator(path[2]));
}

enum class dot_dot : bool { keep, fold };

/// Removes "./", doubled and final slashes. ".." is folded only on request: after a symbolic link
/// it does not lead back.
inline std::string fold_path(std::string_view path, dot_dot parents = dot_dot::keep) {
  const bool rooted = path.starts_with('/');
  const bool blank = path.empty();
  std::string folded(rooted ? "/" : "");
  std::size_t fixed = folded.size();  // What no ".." can remove.
  while (!path.empty()) {
    const std::string_view part = take_until(path, '/');
    if (part.empty() || part == ".") continue;
    const bool climbs = part == ".." && parents == dot_dot::fold;
    if (climbs && folded.size() > fixed) {
      const std::size_t slash = folded.rfind('/');
      folded.resize(slash == std::string::npos || slash < fixed ? fixed : slash);
    } else if (!climbs || !rooted) {
      if (!folded.empty() && folded.back() != '/') folded += '/';
      folded += part;
      if (climbs) fixed = folded.size();
    }
  }
  return folded.empty() && !blank ? "." : folded;
}

/// `name` as seen from `folder`, folded.
inline std::string join_path(std::string_view folder, std::string_view name, dot_dot parents = dot_dot::fold) {
  return folder.empty() || is_absolute(name) ? fold_path(name, parents) : fold_path(concat(folder, '/', name), parents);
}

/// The part of `path` below `folder`; empty if they are equal. "/src/app" does not hold "/src/app2".
constexpr std::optional<std::string_view> path_below(std::string_view path, std::string_view folder) noexcept {
  if (!consume(path, folder)) return std::nullopt;
  if (path.empty() || folder.empty() || is_separator(folder.back())) return path;
  if (!is_separator(path.front())) return std::nullopt;
  return path.substr(1);
}

constexpr std::string_view base_name(std::string_view path) noexcept {
  return path.substr(path.find_last_of("/\\") + 1);
}

/// Empty for a bare name, "/" for a file in the root.
constexpr std::string_view parent_path(std::string_view path) noexcept {
  const std::size_t slash = path.find_last_of("/\\");
  return slash == std::string_view::npos ? std::string_view{} : path.substr(0, slash == 0 ? 1 : slash);
}

}  // namespace covkit::detail
