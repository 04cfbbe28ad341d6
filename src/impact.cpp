#include <covkit/impact/detail/affected_body.hpp>
#include <covkit/impact/detail/selection_body.hpp>
#include <covkit/impact/detail/suite_body.hpp>
#include <covkit/impact/detail/tests_body.hpp>
#include <covkit/load/detail/per_test_body.hpp>
