// Which source files and functions a call of llvm-cov is about.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/model/source_path.hpp>
#include <covkit/model/totals.hpp>

#include "../lcov/perl_patterns.hpp"

namespace cli::llvm_cov {

struct file_selection {
  /// Files and folders, as they are called on this machine.
  std::vector<std::string> sources;
  std::vector<lcov::matcher> ignored;
  std::vector<covkit::path_mapping> equivalences;
  /// If the binaries have none of `sources`, export and report take all files, and show takes none.
  bool falls_back_to_all = true;

  /// Where the file that a binary calls `recorded` is on this machine.
  std::string local_path(std::string_view recorded) const;
  /// Those of a binary's sorted paths to write, in the order of `sources`.
  std::vector<std::string> choose(std::vector<std::string> paths) const;
};

struct rate_bounds {
  std::optional<double> above;
  std::optional<double> below;
};

/// A function must have one of the names, if there are any, and lie within all the bounds.
struct function_selection {
  std::vector<lcov::matcher> names;
  rate_bounds lines;
  rate_bounds regions;

  bool is_set() const noexcept {
    return !names.empty() || lines.above || lines.below || regions.above || regions.below;
  }
  bool picks(std::string_view name, const covkit::totals& sum) const;
};

}  // namespace cli::llvm_cov
