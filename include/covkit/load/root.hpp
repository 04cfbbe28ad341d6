// Finds the root: the folder where the paths of diffs and reports start.
#pragma once

#include <string>

#include <covkit/core/linkage.hpp>

namespace covkit {

/// `chosen` as an absolute path. If it is empty, the nearest folder that holds .git, from the current one upward, and
/// failing that the current folder.
COVKIT_API std::string find_root(const std::string& chosen = {});

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/root_body.hpp>
#endif
