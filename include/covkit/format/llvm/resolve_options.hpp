#include <covkit/resolve/options.hpp>  // It has moved there.
