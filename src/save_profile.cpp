#include <covkit/format/llvm/detail/show_body.hpp>
#include <covkit/save/detail/profile_body.hpp>
