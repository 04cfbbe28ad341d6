#include <covkit/load/detail/extras_body.hpp>
