// The text of --summary and --list. Scripts parse both, so they match lcov 1.16 byte for byte.
#pragma once

#include <cstddef>
#include <string>

#include <covkit/model/coverage.hpp>
#include <covkit/model/totals.hpp>

namespace cli::lcov {

struct list_layout {
  bool full_paths = false;
  std::size_t width = 80;
  /// A folder serves as a heading only if at most this share of the names below it must be cut.
  std::size_t most_cut_percent = 20;
  bool merges_instances = false;
};

struct summary_layout {
  bool as_lcov2 = false;
  bool functions = true;
  bool branches = true;
  bool conditions = false;
  int decimals = 1;
};

/// Both texts count `instances` as the functions. With --filter function, those of one function are one.
inline covkit::totals as_counted(covkit::totals sum, bool merges_instances) noexcept {
  if (merges_instances) sum.instances = sum.functions;
  return sum;
}

/// The rows below the heading. Only 2.x prints the number of source files.
std::string summary_text(const covkit::totals& sum, std::size_t source_files, const summary_layout& layout);

/// `data` has one record per source file.
covkit::result<std::string> list_text(const covkit::coverage& data, const list_layout& layout);

}  // namespace cli::lcov
