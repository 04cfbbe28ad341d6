// LLVM profiles and instrumented binaries in load(), with or without code for a GPU.
#pragma once

#include <string_view>
#include <vector>

#include <covkit/load/detail/hip_inputs.hpp>
#include <covkit/load/detail/llvm_steps.hpp>

namespace covkit::detail {

inline bool is_llvm_input(std::string_view bytes) {
  return is_binary(bytes) || is_hip_input(bytes) || is_profile(bytes);
}

inline result<void> load_llvm(load_context& context, const std::vector<input_entry>& files) {
  return involves_hip(context, files) ? hip_load::loader(context).run(files) : load_without_devices(context, files);
}

}  // namespace covkit::detail
