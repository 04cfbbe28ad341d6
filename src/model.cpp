#include <covkit/model/detail/written_functions_body.hpp>
