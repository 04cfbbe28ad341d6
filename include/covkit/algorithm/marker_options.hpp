// Which exclusion markers count. markers.hpp lists them.
#pragma once

#include <string>
#include <vector>

namespace covkit {

struct marker_options {
  /// Ignore the GCOVR_ markers, as lcov does.
  bool lcov_only = false;
  /// Plain texts that, if there are any, replace LCOV_EXCL_LINE, LCOV_EXCL_BR_LINE and LCOV_EXCL_EXCEPTION_BR_LINE.
  std::vector<std::string> line = {};
  std::vector<std::string> branch_line = {};
  std::vector<std::string> exception_branch_line = {};
};

}  // namespace covkit
