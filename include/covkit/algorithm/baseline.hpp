#include <covkit/calls/baseline.hpp>  // It has moved there.
