// Function names as people write them, through the C++ runtime's demangler where there is one.
#pragma once

#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

namespace covkit::detail {

/// LLVM calls a function with internal linkage "file.c:name" or "file.c;name". This is the name.
/// "a::b" and Objective-C's "-[A b:c:]" have no such prefix.
constexpr std::string_view without_file_prefix(std::string_view name) noexcept {
  const std::size_t mark = name.find_last_of(":;");
  if (mark == std::string_view::npos || mark == 0 || mark + 1 == name.size() || name[mark - 1] == ':') return name;
  const std::string_view rest = name.substr(mark + 1);
  if (rest.starts_with("_Z")) return rest;
  const bool has_extension = name.find('.') < mark;
  return has_extension && rest.find_first_of(" ()[]<>") == std::string_view::npos ? rest : name;
}

/// Without its file prefix. A name that is not mangled, or that the runtime refuses, stays as it is.
inline std::string demangle(std::string_view name) {
  std::string symbol(without_file_prefix(name));
#if __has_include(<cxxabi.h>)
  // The runtime also takes bare type codes, and would turn a function "f" into "float".
  if (!symbol.starts_with("_Z") || symbol.find('\0') != std::string::npos) return symbol;
  const auto release = [](char* text) { std::free(text); };
  int status = 0;
  const std::unique_ptr<char, decltype(release)> plain(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, &status),
                                                       release);
  if (plain) return plain.get();
#endif
  return symbol;
}

}  // namespace covkit::detail
