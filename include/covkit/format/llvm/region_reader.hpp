#include <covkit/resolve/region_reader.hpp>  // It has moved there.
