// Callgrind profiles in load().
#pragma once

#include <covkit/load/detail/context.hpp>

namespace covkit::detail {

inline bool is_callgrind(std::string_view /*text*/) { return false; }
inline result<void> load_callgrind(load_context& /*context*/, const std::vector<input>& /*files*/,
                                   const coverage& /*baseline*/) {
  return error{error_code::unsupported, "Callgrind profiles are not read"};
}

}  // namespace covkit::detail
