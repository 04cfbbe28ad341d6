// A change to a source tree: which lines of which files it removes and adds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <covkit/core/version.hpp>

namespace covkit {

/// `removed` lines from `old_line` on gave way to `added` lines from `new_line` on. Lines count from 1.
/// Where a count is 0, the number is that of the line after the gap.
struct edit {
  std::uint32_t old_line = 0;
  std::uint32_t removed = 0;
  std::uint32_t new_line = 0;
  std::uint32_t added = 0;

  friend bool operator==(const edit&, const edit&) = default;
};

/// Paths are as in the diff, less its a/ and b/ prefixes: usually relative to the repository.
struct file_patch {
  /// Empty for a new file, copies included.
  std::string old_path = {};
  /// Empty for a deleted file.
  std::string new_path = {};
  /// In order and without context. None for a pure rename.
  std::vector<edit> edits = {};

  friend bool operator==(const file_patch&, const file_patch&) = default;
};

struct patch {
  std::vector<file_patch> files = {};
};

}  // namespace covkit
