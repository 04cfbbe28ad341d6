#include <covkit/calls/node.hpp>  // It has moved there.
