// The definitions for root.hpp.
#pragma once

#include <string>
#include <string_view>

#include <covkit/io/detail/folder.hpp>
#include <covkit/load/root.hpp>

namespace covkit {

COVKIT_API std::string find_root(const std::string& chosen) {
  if (!chosen.empty()) return detail::absolute_path(chosen);
  std::string here = detail::absolute_path(".");
  for (std::string_view folder = here; !folder.empty();) {
    if (detail::path_exists(detail::join_path(folder, ".git"))) return std::string(folder);
    const std::string_view parent = detail::parent_path(folder);
    folder = parent == folder ? "" : parent;
  }
  return here;
}

}  // namespace covkit
