#include <covkit/calls/dot.hpp>  // It has moved there.
