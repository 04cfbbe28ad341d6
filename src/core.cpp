#include <covkit/core/detail/parallel_body.hpp>
