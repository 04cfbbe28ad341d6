#include <covkit/load/detail/gcov_body.hpp>
#include <covkit/load/detail/gcov_data_body.hpp>
