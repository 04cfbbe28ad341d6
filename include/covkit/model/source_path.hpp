// What a source path means, as far as its text can tell. Tables, gates and writers all ask here.
//
// A relative path starts from the root. What only the disk can tell, such as links, load() has settled before.
#pragma once

#include <string>
#include <string_view>

#include <covkit/core/detail/path.hpp>

namespace covkit {

/// Moves the folder or file `from` to `to`. An empty `from` stands for every relative path.
struct path_mapping {
  std::string from = {};
  std::string to = {};
};

namespace detail {

/// One spelling for all names of a file: joined to the root, with forward slashes, a capital drive and no "..".
inline std::string comparable_path(std::string_view root, std::string_view path) {
  const std::string top = with_separator(root, '/');
  std::string whole = join_path(top, with_separator(path, '/'));
  if (!has_drive(whole)) return whole;
  // Tools on Windows differ in the case of the folders above a project, too.
  if (const auto below = has_drive(top) ? path_below(whole, top) : std::nullopt) whole = join_path(top, *below);
  if (whole[0] >= 'a') whole[0] = static_cast<char>(whole[0] - 'a' + 'A');
  return whole;
}

/// What reports call a file: its path from the root if it lies below that, and otherwise its path as it is.
inline std::string shown_name(std::string_view root, std::string_view path) {
  const std::string whole = comparable_path(root, path);
  const auto below = root.empty() ? std::nullopt : path_below(whole, comparable_path(root, "."));
  return std::string(below && !below->empty() ? *below : path);
}

}  // namespace detail

}  // namespace covkit
