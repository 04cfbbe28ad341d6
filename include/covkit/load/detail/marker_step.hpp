// Exclusion markers in load().
#pragma once

#include <covkit/load/detail/context.hpp>

namespace covkit::detail {

inline result<coverage> apply_markers_step(load_context& /*context*/, const coverage& compiled) { return compiled; }
inline coverage drop_exception_branches_step(const coverage& all) { return all; }

}  // namespace covkit::detail
