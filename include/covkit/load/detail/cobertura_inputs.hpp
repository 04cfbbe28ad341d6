// Cobertura XML in load().
#pragma once

#include <covkit/load/detail/context.hpp>

namespace covkit::detail {

inline bool is_cobertura(std::string_view /*text*/) { return false; }
inline result<void> read_cobertura(load_task& /*task*/, const input& /*from*/, std::string_view /*text*/) { return {}; }

}  // namespace covkit::detail
