#include <covkit/resolve/coverage_reader.hpp>  // It has moved there.
