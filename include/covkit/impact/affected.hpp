// The tests that a change can affect, by the coverage from before it.
//
// A change inside the body of a function selects every test that entered that function, in any instance. A change to
// blank lines and comments selects none. Whatever else changed, or wherever the data cannot tell, all tests are
// selected and a note says why. It is an error if the data names no test.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/impact/selection.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/patch.hpp>

namespace covkit {

struct impact_options {
  /// The folder that the patch's paths, and relative covered paths, are relative to.
  std::string root = {};
  /// Gives the changed files, from before or after the change. Without them only the diff's own text is known, and
  /// more changes select all tests.
  source_provider source = {};
  /// Whether a change to this file of the patch can matter to any test. By default all can.
  std::function<bool(std::string_view path)> matters = {};
  /// Where a change to a file would select all tests, select only those that ran some of that file. This is not safe:
  /// a test can use a constant, a type or a macro without running a line of its file.
  bool narrow = false;
  /// What loading the data gave. The kinds that put its counts in doubt select all tests.
  std::vector<warning> warnings = {};
};

COVKIT_API result<test_selection> affected_tests(const coverage& before, const patch& change,
                                                 const impact_options& options = {});

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/impact/detail/affected_body.hpp>
#endif
