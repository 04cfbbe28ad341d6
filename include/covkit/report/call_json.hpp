#include <covkit/calls/json.hpp>      // It has moved there.
#include <covkit/report/options.hpp>  // It came with this header.
