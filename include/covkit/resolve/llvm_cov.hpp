// Writes what llvm-cov 22 prints, with its numbers, for programs that parse that tool's output.
//
// These numbers are not those of a coverage. A template's totals are those of its best instance, lines of macros are
// in no total, no exclusion marker applies, and a count that comes out negative wraps around, with a warning.
// Nothing is kept after a call. Failures are those of reading the inputs, of `choose` and of the output.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/output.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/model/totals.hpp>
#include <covkit/resolve/resolver.hpp>

namespace covkit::llvm_cov {

/// What to write about.
struct subject {
  /// Of a function that several have, the first counts. A HIP program gives its host code, and an image its own.
  std::vector<llvm::input_view> binaries = {};
  /// A profile of any form, which counts for all binaries. Without one, every count is 0.
  std::optional<llvm::input_view> counts = {};
  /// Is given the sorted paths of all source files, and gives those to write, in their order. By default all.
  std::function<result<std::vector<std::string>>(std::vector<std::string> paths)> choose = {};
  /// The slices of universal files to read. The name of a GPU picks the device code of a HIP program.
  std::vector<std::string> architectures = {};

  /// 0 is one per processor.
  std::size_t threads = 0;
  covkit::executor executor = {};
  covkit::limits limits = {};
  warning_handler on_warning = {};
};

struct export_options {
  bool summary_only = false;
  bool functions = true;
  /// For JSON alone.
  bool expansions = true;
  /// These two are for tracefiles alone. Unified, the branches of a template's instances add up.
  bool branches = true;
  bool unify_instances = true;
};

COVKIT_API result<void> write_json(const subject& of, output_ref out, const export_options& options = {});
COVKIT_API result<void> write_tracefile(const subject& of, output_ref out, const export_options& options = {});

struct table_options {
  /// The columns besides those of functions and lines.
  bool regions = true;
  bool instances = false;
  bool branches = true;
  bool conditions = false;
  /// A table for each file, with a row for each function.
  bool by_function = false;
  bool demangle = false;
};

COVKIT_API result<void> write_table(const subject& of, output_ref out, const table_options& options = {});

enum class branch_display : std::uint8_t { none, counts, percents };

struct source_options {
  /// Is given a path as the binary has it. A missing source is a warning.
  source_provider source = {};
  bool line_counts = true;
  /// Mark the regions whose count differs from their line's.
  bool region_counts = false;
  branch_display branches = branch_display::none;
  bool decisions = false;
  bool expansions = false;
  bool instances = true;
  /// Show the count of a line or branch as 1 if it is above 0.
  bool binary_counts = false;
  bool demangle = false;
  /// If set, the functions that it picks are shown in place of whole files. It is given their mangled names.
  std::function<bool(std::string_view name, const totals& sum)> pick = {};
};

/// The source text, with counts.
COVKIT_API result<void> write_sources(const subject& of, output_ref out, const source_options& options);

/// The same as one page for each file, "coverage/PATH.txt", and then the table as "index.txt".
COVKIT_API result<void> write_pages(
    const subject& of, const std::function<result<void>(const std::string& path, std::string_view content)>& on_page,
    const source_options& options, const table_options& index = {});

}  // namespace covkit::llvm_cov

#ifndef COVKIT_COMPILED
#include <covkit/resolve/detail/llvm_cov_body.hpp>
#endif
