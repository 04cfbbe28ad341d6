// What the reports of call-graph coverage take.
#pragma once

#include <cstddef>

namespace covkit {

struct call_report_options {
  /// The most rows to show, from the top. 0 for all.
  std::size_t limit = 0;
};

}  // namespace covkit
