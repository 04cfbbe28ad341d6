#include <covkit/io/sources.hpp>  // It has moved there.
