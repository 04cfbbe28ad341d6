// What the writers of raw and indexed profiles take.
#pragma once

#include <covkit/core/diagnostics.hpp>

namespace covkit::llvm {

struct write_options {
  /// The major release of LLVM that is to read the file, from 9. Writing fails, with the reason, if
  /// that release would misread the data. With 0 the data decides.
  unsigned for_llvm = 0;
  warning_handler on_warning = {};
};

}  // namespace covkit::llvm
