// A profile as text for people, in the words and layout of `llvm-profdata show`, which scripts read.
//
// Only a failed write fails. Control characters in names appear as \xNN.
#pragma once

#include <cstddef>
#include <string>

#include <covkit/core/linkage.hpp>
#include <covkit/core/output.hpp>
#include <covkit/model/profile.hpp>

namespace covkit::llvm {

/// By default only the totals are shown.
struct show_options {
  bool all_functions = false;
  /// Show the functions with this in their name.
  std::string function = {};

  /// What to show of each such function.
  bool counts = false;
  bool call_targets = false;
  bool memory_sizes = false;
  bool vtables = false;

  /// Take the context-sensitive records of an IR profile in place of the others.
  bool context_sensitive = false;
  /// Name the functions that ran, and show nothing else.
  bool covered = false;
  /// List the counts that tell hot from cold.
  bool cutoffs = false;
  /// List this many functions with the largest counts.
  std::size_t top = 0;
  bool binary_ids = false;
  /// List the orders in which functions first ran.
  bool traces = false;
};

COVKIT_API result<void> show(const profile& data, output_ref out, const show_options& options = {});

}  // namespace covkit::llvm

#ifndef COVKIT_COMPILED
#include <covkit/format/llvm/detail/show_body.hpp>
#endif
