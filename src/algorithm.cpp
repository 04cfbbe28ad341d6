#include <covkit/algorithm/detail/points_body.hpp>
