#include <covkit/calls/flow.hpp>  // It has moved there.
