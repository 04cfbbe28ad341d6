#include <covkit/calls/reach.hpp>  // It has moved there.
