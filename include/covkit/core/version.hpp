// The version of covkit. CMake, Meson, Conan and vcpkg all read it from here.
#pragma once

#if (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) < 202002L
#error "covkit needs C++20: pass -std=c++20, or set cpp_std=c++20 in Meson"
#endif

#include <string_view>

namespace covkit {

inline constexpr std::string_view version = "0.2.0";

}  // namespace covkit
