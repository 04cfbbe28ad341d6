// Source paths as bytes. These functions look at text only, never at a disk.
//
// Data is often read on another system than it came from, so a path from Windows follows Windows' rules on any host.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <covkit/core/detail/text.hpp>

namespace covkit::detail {

constexpr bool is_separator(char c) noexcept { return c == '/' || c == '\\'; }

/// "C:", alone or before a separator.
constexpr bool has_drive(std::string_view path) noexcept {
  return path.size() >= 2 && is_letter(path[0]) && path[1] == ':' && (path.size() == 2 || is_separator(path[2]));
}

constexpr bool is_windows_path(std::string_view path) noexcept { return has_drive(path) || path.starts_with("\\\\"); }

/// The length of a URL's "scheme://", or 0. A scheme of one letter would be a drive.
constexpr std::size_t scheme_size(std::string_view path) noexcept {
  std::size_t size = 0;
  while (size < path.size() &&
         (is_letter(path[size]) || is_digit(path[size]) || path[size] == '+' || path[size] == '-')) {
    ++size;
  }
  return size > 1 && is_letter(path[0]) && path.substr(size).starts_with("://") ? size + 3 : 0;
}

/// Whether the path starts from no folder. URLs count.
constexpr bool is_absolute(std::string_view path) noexcept {
  return path.starts_with('/') || (path.size() > 2 && is_windows_path(path)) || scheme_size(path) != 0;
}

/// The start of a path that folding leaves alone: "/", the "//" before a server, "C:/", or "file:///".
constexpr std::string_view path_anchor(std::string_view path) noexcept {
  if (path.size() > 2 && path.starts_with("//") && path[2] != '/') return path.substr(0, 2);
  const std::size_t size = has_drive(path) && path.substr(2).starts_with('/') ? 2 : scheme_size(path);
  return path.substr(0, path.substr(size).starts_with('/') ? size + 1 : size);
}

inline std::string with_separator(std::string_view path, char wanted) {
  std::string uniform(path);
  std::replace_if(uniform.begin(), uniform.end(), is_separator, wanted);
  return uniform;
}

enum class dot_dot : bool { keep, fold };

/// Removes "./", doubled and final slashes. ".." is folded only on request: after a symbolic link
/// it does not lead back.
inline std::string fold_path(std::string_view path, dot_dot parents = dot_dot::keep) {
  const bool blank = path.empty();
  std::string folded(path_anchor(path));
  const bool rooted = !folded.empty();
  path.remove_prefix(folded.size());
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

/// `name` as seen from `folder`, folded. Below a Windows folder either slash separates, and the result has the
/// folder's kind.
inline std::string join_path(std::string_view folder, std::string_view name, dot_dot parents = dot_dot::fold) {
  if (folder.empty() || is_absolute(name)) return fold_path(name, parents);
  const std::string whole = concat(folder, is_separator(folder.back()) ? "" : "/", name);
  if (!is_windows_path(folder)) return fold_path(whole, parents);
  const bool backslashes = contains(folder, "\\") || !contains(folder, "/");
  return with_separator(fold_path(with_separator(whole, '/'), parents), backslashes ? '\\' : '/');
}

/// Windows tells neither the two slashes nor the cases of a letter apart.
constexpr bool same_on_windows(char a, char b) noexcept {
  constexpr char case_bit = 0x20;
  return a == b || (is_separator(a) && is_separator(b)) || (is_letter(a) && (a ^ case_bit) == b);
}

/// The part of `path` below `folder`; empty if they are equal. "/src/app" does not hold "/src/app2".
constexpr std::optional<std::string_view> path_below(std::string_view path, std::string_view folder) noexcept {
  const std::string_view start = path.substr(0, folder.size());
  const bool same = is_windows_path(folder) || is_windows_path(path)
                        ? std::equal(start.begin(), start.end(), folder.begin(), folder.end(), same_on_windows)
                        : start == folder;
  if (!same) return std::nullopt;
  path.remove_prefix(folder.size());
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
