#include <covkit/calls/table.hpp>     // It has moved there.
#include <covkit/report/options.hpp>  // It came with this header.
