#include <covkit/algorithm/detail/compare_body.hpp>
#include <covkit/algorithm/detail/comparison_body.hpp>
#include <covkit/algorithm/detail/gate_body.hpp>
#include <covkit/algorithm/detail/summary_body.hpp>
#include <covkit/format/unified_diff/detail/reader_body.hpp>
#include <covkit/load/detail/change_body.hpp>
#include <covkit/load/detail/root_body.hpp>
#include <covkit/load/detail/settings_body.hpp>
