// LLVM profiles and instrumented binaries in load().
#pragma once

#include <covkit/load/detail/context.hpp>

namespace covkit::detail {

inline bool is_llvm_input(std::string_view /*bytes*/) { return false; }
inline result<void> load_llvm(load_context& /*context*/, const std::vector<input>& /*files*/) {
  return error{error_code::unsupported, "LLVM profiles are not read"};
}

}  // namespace covkit::detail
