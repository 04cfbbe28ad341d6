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
};

std::string summary_text(const covkit::totals& sum, bool with_conditions);

/// `data` has one record per source file.
covkit::result<std::string> list_text(const covkit::coverage& data, const list_layout& layout);

}  // namespace cli::lcov
