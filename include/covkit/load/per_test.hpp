// Loads inputs for one question about tests. Of snapshots, only the files that the question is about are read.
//
// load() with load_options::per_test collects the data, and the headers in impact/ ask a coverage that is loaded.
// Failures are those of load() and of the question.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/diff.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/impact/affected.hpp>
#include <covkit/load/options.hpp>

namespace covkit {

/// tests_of_lines(), with the root of the options.
COVKIT_API result<test_selection> load_tests_of_lines(const std::vector<std::string>& inputs, std::string_view path,
                                                      line_range lines, const load_options& options = {});

/// affected_tests() for inputs from before the change. The root and the sources are those of the options, and their
/// `exclude` patterns name the changed files that do not matter. Exclusion markers and noise filters do not apply,
/// since excluded code can break a test too.
COVKIT_API result<test_selection> load_affected_tests(const std::vector<std::string>& inputs, const patch& change,
                                                      const load_options& options = {}, bool narrow = false);

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/per_test_body.hpp>
#endif
