// The operating system's file calls behind one small interface. Paths are UTF-8 on Windows and
// plain bytes elsewhere. Failures are std::error_code, to which callers add the file's name.
#pragma once

#include <string>
#include <string_view>
#include <system_error>

#include <covkit/core/detail/text.hpp>
#include <covkit/core/result.hpp>

#ifdef _WIN32
#include <covkit/io/detail/system_windows.hpp>
#else
#include <covkit/io/detail/system_posix.hpp>
#endif

namespace covkit::detail {

/// "out.info: cannot write: No space left on device"
inline error io_error(std::string_view path, std::string_view action, std::error_code cause) {
  return {error_code::io, concat("cannot ", action, ": ", cause.message()), {std::string(path)}};
}

}  // namespace covkit::detail
