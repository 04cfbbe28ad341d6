// Turns the test names of records into the per-test index, which says who ran each point.
#pragma once

#include <covkit/core/linkage.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit {

/// One record per source file, with a per-test index that has the test names of the records as well as the tests that
/// it had before. What ran under no name ran outside any test.
COVKIT_API coverage index_tests(const coverage& data);

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/test_index_body.hpp>
#endif
