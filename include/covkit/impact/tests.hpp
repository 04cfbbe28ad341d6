// Which tests ran a line or a function, and what one test ran.
//
// The data may have a per-test index, records with test names, or both. To ask it many questions, pass it through
// index_tests() once. It is an error if the data names no test. Results own their data.
#pragma once

#include <string>
#include <string_view>

#include <covkit/algorithm/diff.hpp>
#include <covkit/algorithm/test_index.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/impact/selection.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit {

/// The tests that ran any of the lines. Relative paths, this one and those of the data, start from `root`.
/// It is an error if the data does not have the file.
COVKIT_API result<test_selection> tests_of_lines(const coverage& data, std::string_view path, line_range lines,
                                                 std::string_view root = {});

/// The tests that entered any function of this name, in any instance. The name is a symbol, or written as in the source
/// with as much of its scope, template arguments and parameters as is needed: "parse", "json::parse(char const*)".
/// It is an error if there is no such function.
COVKIT_API result<test_selection> tests_of_function(const coverage& data, std::string_view name);

/// All points, with a count of 1 where the test ran them and else 0. Any report can show it.
COVKIT_API result<coverage> covered_by(const coverage& data, std::string_view test);

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/impact/detail/tests_body.hpp>
#endif
