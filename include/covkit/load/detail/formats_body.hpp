// The definition for load.hpp: the table of all formats.
#pragma once

#include <covkit/load.hpp>

namespace covkit {

COVKIT_API input_formats formats::all() {
  return {detail::unread_kinds(),
          snapshot(),
          lcov(),
          cobertura(),
          gcov_text(),
          gcov(),
          go(),
          jacoco(),
          istanbul(),
          llvm_json(),
          gcovr(),
          coveragepy(),
          callgrind(),
          llvm()};
}

}  // namespace covkit
