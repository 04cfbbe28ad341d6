// LLVM's source-based coverage, as a row of load()'s table.
#pragma once

#include <covkit/core/linkage.hpp>
#include <covkit/load/format.hpp>

namespace covkit::formats {

/// Instrumented binaries, their device code, and profiles of every kind.
COVKIT_API input_format llvm();

}  // namespace covkit::formats

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/llvm_body.hpp>
#endif
