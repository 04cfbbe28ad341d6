// Finds the top of the repository that holds a folder.
#pragma once

#include <string>
#include <string_view>

#include <covkit/io/detail/folder.hpp>

namespace covkit::detail {

/// The nearest folder that holds .git, from the absolute path `start` upward, and failing that `start`.
inline std::string repository_of(const std::string& start) {
  for (std::string_view folder = start; !folder.empty();) {
    if (path_exists(join_path(folder, ".git"))) return std::string(folder);
    const std::string_view parent = parent_path(folder);
    folder = parent == folder ? "" : parent;
  }
  return start;
}

}  // namespace covkit::detail
