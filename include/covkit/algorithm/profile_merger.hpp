#include <covkit/profile/merger.hpp>  // It has moved there.
