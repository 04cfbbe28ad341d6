// An answer that is a list of tests, and the forms in which test runners take it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <covkit/core/linkage.hpp>
#include <covkit/core/output.hpp>
#include <covkit/core/result.hpp>

namespace covkit {

/// Why an answer may be other than expected, such as why a change selects all tests.
struct selection_note {
  /// Empty if it is about no file, and then the line is 0 too.
  std::string path = {};
  std::uint32_t line = 0;
  std::string message = {};
};

struct test_selection {
  /// Sorted by their bytes.
  std::vector<std::string> names = {};
  /// How many tests the data knows.
  std::size_t total = 0;
  /// Nothing shows that any test is unaffected, so those that the data does not know should run too.
  bool everything = false;
  std::vector<selection_note> notes = {};
};

enum class selection_format : std::uint8_t {
  /// One to a line, as `ctest --tests-from-file` takes them.
  names,
  json,
  /// For `ctest -R`.
  ctest,
  /// For `--gtest_filter`, which has no escapes. A byte that it would misread becomes `?`, so it may select more.
  gtest,
};

/// Fails if the format cannot hold the selection: a line break in a list of names, or a pattern too long for ctest.
/// With no names, the patterns match no test.
COVKIT_API result<void> write_selection(const test_selection& chosen, selection_format format, output_ref out);

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/impact/detail/selection_body.hpp>
#endif
