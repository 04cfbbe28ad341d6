// What the readers of gcov's notes, JSON and text take besides read_options.
#pragma once

#include <cstdint>
#include <string>

#include <covkit/core/version.hpp>

namespace covkit::gcov {

struct reader_options {
  /// Where relative source names start, in place of the compile folder that the input records. Only GCC 9 and later
  /// record one, in notes and JSON. With neither, names stay relative.
  std::string base_folder = {};
  /// Leave out the branches that only an exception takes. The others keep their numbers.
  bool drop_exception_branches = false;
  /// If not 0, a branch that is left out leaves a record in this block, so that the caller can count them.
  std::uint32_t dropped_block = 0;
};

}  // namespace covkit::gcov
