// SonarQube's generic test coverage XML, for sonar.coverageReportPaths.
//
// It holds whether each line ran and how many of its branches did. A file that is executed_only is
// left out, since SonarQube would call it fully covered. Only a failed write fails.
#pragma once

#include <covkit/algorithm/comparison.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/output.hpp>

namespace covkit::sonarqube {

/// Paths below the comparison's root are relative to it.
COVKIT_API result<void> write(const comparison& data, output_ref out);

}  // namespace covkit::sonarqube

#ifndef COVKIT_COMPILED
#include <covkit/report/detail/sonarqube_body.hpp>
#endif
