#include <covkit/model/detail/functions_body.hpp>
#include <covkit/model/detail/written_functions_body.hpp>
