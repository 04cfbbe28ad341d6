#include <covkit/load/detail/cobertura_body.hpp>
#include <covkit/load/detail/formats_body.hpp>
#include <covkit/load/detail/lcov_body.hpp>
#include <covkit/load/detail/loader_body.hpp>
