#include <covkit/calls/caveats.hpp>  // It has moved there.
