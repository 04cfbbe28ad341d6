#include <covkit/calls/merge.hpp>  // It has moved there.
