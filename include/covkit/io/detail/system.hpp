// The operating system's file calls behind one small interface. Paths are UTF-8 on Windows and
// plain bytes elsewhere. Failures are std::error_code, to which callers add the file's name.
//
// Only bodies include this header, so that users of covkit::compiled never see the system's names.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <covkit/io/detail/io_error.hpp>

#ifdef _WIN32
#include <covkit/io/detail/system_windows.hpp>
#else
#include <covkit/io/detail/system_posix.hpp>
#endif

namespace covkit::detail {

namespace fs = std::filesystem;

#ifdef _WIN32
inline fs::path native_path(std::string_view path) { return widen(path); }
inline std::string path_text(const fs::path& path) { return narrow(path.generic_wstring()); }
#else
inline fs::path native_path(std::string_view path) { return path; }
inline std::string path_text(const fs::path& path) { return path.native(); }
#endif

}  // namespace covkit::detail
