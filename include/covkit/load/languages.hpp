// The reports of other languages and tools, as rows of load()'s table. docs/other-languages.md describes them.
#pragma once

#include <covkit/core/linkage.hpp>
#include <covkit/load/format.hpp>

namespace covkit {
namespace formats {

/// With load_options::root, import paths are placed through go.mod.
COVKIT_API input_format go();
/// With load_options::root, files are found below source roots such as src/main/java.
COVKIT_API input_format jacoco();
COVKIT_API input_format istanbul();
COVKIT_API input_format llvm_json();
COVKIT_API input_format gcovr();
COVKIT_API input_format coveragepy();

}  // namespace formats

namespace detail {

/// It recognises nothing, so a caller's own rows come first wherever they stand. It says what an input is that no row
/// wants, and leaves the rest to the reader of tracefiles.
COVKIT_API input_format unread_kinds();

}  // namespace detail
}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/languages_body.hpp>
#endif
