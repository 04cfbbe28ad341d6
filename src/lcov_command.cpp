#include <covkit/algorithm/detail/lcov_filters_body.hpp>
#include <covkit/save/detail/gzip_body.hpp>
