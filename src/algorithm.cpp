#include <covkit/algorithm/detail/checksums_body.hpp>
#include <covkit/algorithm/detail/demangle_body.hpp>
#include <covkit/algorithm/detail/diff_body.hpp>
#include <covkit/algorithm/detail/markers_body.hpp>
#include <covkit/algorithm/detail/merge_body.hpp>
#include <covkit/algorithm/detail/noise_body.hpp>
#include <covkit/algorithm/detail/points_body.hpp>
#include <covkit/algorithm/detail/sets_body.hpp>
