#include <covkit/calls/executed_code.hpp>  // It has moved there.
