#include <covkit/resolve/detail/llvm_cov_body.hpp>
