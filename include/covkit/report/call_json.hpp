#include <covkit/calls/json.hpp>  // It has moved there.
