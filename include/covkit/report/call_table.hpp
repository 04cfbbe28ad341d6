#include <covkit/calls/table.hpp>  // It has moved there.
