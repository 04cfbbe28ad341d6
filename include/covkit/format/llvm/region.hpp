// A function as LLVM's coverage mapping sees it: ranges of source text, with columns and counts.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <covkit/core/version.hpp>

namespace covkit::llvm {

enum class region_kind : std::uint8_t {
  code,
  expansion,  ///< The use of a macro, or an #include inside the function.
  skipped,    ///< Text that was not compiled, or is blank. It has no count.
  gap,        ///< The space between statements. It gives its count to lines on which no region starts.
  branch,
  decision,   ///< A Boolean expression that MC/DC tracks. It has no count.
  condition,  ///< A branch that is a part of a decision.
};

/// Lines and columns count from 1, columns in bytes. The end column is one past the last byte,
/// and 2^32-1 for a region of whole lines.
struct region {
  region_kind kind = region_kind::code;
  /// An index into function_view::files.
  std::uint32_t file = 0;
  std::uint32_t start_line = 0;
  std::uint32_t start_column = 0;
  std::uint32_t end_line = 0;
  std::uint32_t end_column = 0;
  /// For a branch or a condition, how often it was true.
  std::uint64_t count = 0;
  std::uint64_t false_count = 0;
  /// Of an expansion: the index of the file that holds what it expands to.
  std::uint32_t expanded_file = 0;
  /// Of a condition: the index of its decision among the function's regions.
  std::uint32_t decision = 0;
  /// Of a branch or a condition: the compiler knew its value.
  bool constant = false;
  /// Of a condition: two executed test vectors show that it changes the outcome on its own.
  bool independent = false;
};

/// Borrows everything. Each instance of a template is a function of its own.
struct function_view {
  /// Mangled. That of a local function starts with its file's name, as in "logic.c:helper".
  std::string_view name = {};
  /// How often it was entered.
  std::uint64_t count = 0;
  /// The first holds the function. Every expansion has an entry of its own, so paths may repeat.
  std::span<const std::string_view> files = {};
  /// Sorted by file, then by start.
  std::span<const region> regions = {};
};

}  // namespace covkit::llvm
