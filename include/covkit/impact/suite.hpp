// What each test adds to the suite: its points, the tests that add none, and a small set that loses none.
//
// A point is a line, a function instance, a branch, a condition or a region. It is an error if the data names no test.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <covkit/core/linkage.hpp>
#include <covkit/impact/selection.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit {

struct test_share {
  std::string name = {};
  std::uint64_t points = 0;
  /// Those that no other test ran.
  std::uint64_t own_points = 0;
};

/// One for each test, by name.
COVKIT_API result<std::vector<test_share>> share_of_each_test(const coverage& data);

/// As a table with a row for each test, or as JSON.
COVKIT_API result<void> write_shares(const std::vector<test_share>& shares, bool as_json, output_ref out);

/// Together they run every point that any test ran, and none of them can be left out. Finding the very smallest such
/// set is NP-hard, so there may be a smaller one.
COVKIT_API result<test_selection> minimal_tests(const coverage& data);

/// The tests with no point of their own. Any one of them can go without loss, but two may stand in for each other.
COVKIT_API result<test_selection> redundant_tests(const coverage& data);

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/impact/detail/suite_body.hpp>
#endif
