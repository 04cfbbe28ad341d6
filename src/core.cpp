#include <covkit/core/detail/demangle_body.hpp>
#include <covkit/core/detail/parallel_body.hpp>
