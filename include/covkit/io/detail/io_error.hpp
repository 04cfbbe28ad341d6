// The wording of the operating system's failures.
#pragma once

#include <string>
#include <string_view>
#include <system_error>

#include <covkit/core/detail/text.hpp>
#include <covkit/core/result.hpp>

namespace covkit::detail {

/// "out.info: cannot write: No space left on device"
inline error io_error(std::string_view path, std::string_view action, std::error_code cause) {
  return {error_code::io, concat("cannot ", action, ": ", cause.message()), {std::string(path)}};
}

}  // namespace covkit::detail
