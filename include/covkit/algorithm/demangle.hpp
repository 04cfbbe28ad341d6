// Renames C++ functions to what they are called in the source.
#pragma once

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit {

/// Functions whose names become equal, such as the variants of one constructor, add up.
COVKIT_API result<coverage> demangle_functions(const coverage& data, const warning_handler& on_warning = {});

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/demangle_body.hpp>
#endif
