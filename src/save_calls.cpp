#include <covkit/save/detail/calls_body.hpp>
