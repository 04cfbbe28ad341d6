// Function names of C++ and Rust as people write them.
//
// Any name takes time and memory in proportion to its length. One that would take more stays mangled.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include <covkit/core/linkage.hpp>

namespace covkit::detail {

inline constexpr std::size_t longest_mangled_name = std::size_t{1} << 14;
inline constexpr std::size_t longest_demangled_name = std::size_t{1} << 20;
/// How many times as long as the symbol its demangled form may be.
inline constexpr std::size_t most_demangled_growth = 256;

/// LLVM calls a function with internal linkage "file.c:name" or "file.c;name". This is the name.
/// "a::b" and Objective-C's "-[A b:c:]" have no such prefix.
constexpr std::string_view without_file_prefix(std::string_view name) noexcept {
  // Names are long, and find() scans many bytes at a time where find_last_of() takes one.
  std::size_t mark = std::string_view::npos;
  for (const char sign : {':', ';'}) {
    for (std::size_t at = mark; (at = name.find(sign, at + 1)) != std::string_view::npos;) mark = at;
  }
  if (mark == std::string_view::npos || mark == 0 || mark + 1 == name.size() || name[mark - 1] == ':') return name;
  const std::string_view rest = name.substr(mark + 1);
  if (rest.starts_with("_Z") || rest.starts_with("_R")) return rest;
  const bool has_extension = name.find('.') < mark;
  return has_extension && rest.find_first_of(" ()[]<>") == std::string_view::npos ? rest : name;
}

/// Without its file prefix, and for Rust without hashes. A name that is not mangled, or is refused, stays as it is.
COVKIT_API std::string demangle(std::string_view name);

}  // namespace covkit::detail

#ifndef COVKIT_COMPILED
#include <covkit/core/detail/demangle_body.hpp>
#endif
