// gcov's files in load().
#pragma once

#include <covkit/load/detail/context.hpp>

namespace covkit::detail {

inline bool is_gcov_file(std::string_view /*bytes*/) { return false; }
inline result<void> load_gcov(load_context& /*context*/, const std::vector<input>& /*files*/) {
  return error{error_code::unsupported, "gcov files are not read"};
}
inline bool is_gcov_text(std::string_view /*text*/) { return false; }
inline result<void> read_gcov_text(load_task& /*task*/, const input& /*from*/, std::string_view /*text*/) { return {}; }

}  // namespace covkit::detail
