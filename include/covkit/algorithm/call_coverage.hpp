#include <covkit/calls/coverage.hpp>  // It has moved there.
