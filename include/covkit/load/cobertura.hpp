// Cobertura XML, as a row of load()'s table.
#pragma once

#include <covkit/core/linkage.hpp>
#include <covkit/load/format.hpp>

namespace covkit::formats {

COVKIT_API input_format cobertura();

}  // namespace covkit::formats

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/cobertura_body.hpp>
#endif
