// The definition for load/llvm.hpp.
#pragma once

#include <covkit/load/detail/format_steps.hpp>
#include <covkit/load/detail/llvm_inputs.hpp>
#include <covkit/load/llvm.hpp>

namespace covkit {

COVKIT_API input_format formats::llvm() {
  static constexpr detail::format_steps steps{.from = detail::origin::compiler, .read_together = detail::load_llvm};
  return {"llvm", detail::is_llvm_input, {}, {".profraw", ".proflite"}, &steps};
}

}  // namespace covkit
