// Coverage from and to tracefile text, and as plain points that tests can compare and print.
#pragma once

#include <string>
#include <string_view>

#include <covkit/algorithm/merge.hpp>
#include <covkit/format/lcov/reader.hpp>
#include <covkit/format/lcov/writer.hpp>

#include "support/checks.hpp"

namespace testing {

inline covkit::coverage parse_tracefile(std::string_view text) {
  return must(covkit::collect(covkit::lcov::reader(text)));
}

inline std::string to_tracefile(const covkit::coverage& data, const covkit::lcov::write_options& options = {}) {
  std::string text;
  must(covkit::lcov::write(data, text, options));
  return text;
}

/// What a 1.x tracefile can say, summed over test names: a line for each point, in a fixed order.
inline std::string points(const covkit::coverage& data) {
  return to_tracefile(covkit::forget_test_names(data), {.dialect = covkit::tracefile_dialect::lcov1});
}

}  // namespace testing
