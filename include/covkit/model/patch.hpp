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

/// Whole lines of a file, each with its line end.
struct passage {
  std::uint32_t first_line = 0;
  std::string text = {};
};

/// What a diff shows of one place in a file, with its context.
struct hunk {
  passage before = {};
  passage after = {};
};

/// Paths are as in the diff, less its a/ and b/ prefixes: usually relative to the repository.
struct file_patch {
  /// Empty for a new file, copies included.
  std::string old_path = {};
  /// Empty for a deleted file.
  std::string new_path = {};
  /// In order and without context. None for a pure rename.
  std::vector<edit> edits = {};
  /// In order. They tell code from comments where the source is not at hand, and a patch may do without them.
  std::vector<hunk> hunks = {};
  /// The diff says that the file changed, but not where.
  bool binary = false;

  /// Whether they make the same edits, however much text they show.
  friend bool operator==(const file_patch& a, const file_patch& b) {
    return a.old_path == b.old_path && a.new_path == b.new_path && a.edits == b.edits;
  }
};

struct patch {
  std::vector<file_patch> files = {};
};

}  // namespace covkit
