#include <covkit/load/detail/llvm_body.hpp>
#include <covkit/load/detail/profile_body.hpp>
