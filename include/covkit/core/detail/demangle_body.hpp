// The definitions for demangle.hpp.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

#include <covkit/core/detail/demangle.hpp>
#include <covkit/core/detail/itanium_scopes.hpp>
#include <covkit/core/detail/rust_v0.hpp>

namespace covkit::detail {

#if __has_include(<cxxabi.h>)
inline std::optional<std::string> ask_runtime(const std::string& symbol) {
  const auto release = [](char* text) { std::free(text); };
  int status = 0;
  const std::unique_ptr<char, decltype(release)> plain(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, &status),
                                                       release);
  if (!plain) return std::nullopt;
  return plain.get();
}

/// See itanium_scopes.hpp for the fault that this keeps clear of.
inline std::optional<std::string> ask_runtime_with_care(std::string_view symbol) {
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE < 13
  if (contains(symbol, "sr")) {
    const std::optional<std::string> calls = itanium::scopes_as_calls(symbol);
    if (!calls || (*calls != symbol && !ask_runtime(*calls))) {
      const std::optional<std::string> nested = itanium::scopes_as_nested_names(symbol);
      return nested ? ask_runtime(*nested) : std::nullopt;
    }
  }
#endif
  return ask_runtime(std::string(symbol));
}
#endif

/// Through the C++ runtime's demangler, where there is one.
inline std::optional<std::string> demangle_cpp([[maybe_unused]] std::string_view symbol,
                                               [[maybe_unused]] std::size_t most) {
#if __has_include(<cxxabi.h>)
  // The runtime also takes bare type codes, and would turn a function "f" into "float".
  if (!symbol.starts_with("_Z") || symbol.find('\0') != std::string_view::npos) return std::nullopt;
  // The measure errs upward, so it gets some room, and the result is checked too.
  constexpr double room = 4;
  const std::optional<double> size = itanium::demangled_size(symbol);
  if (!size || *size > room * static_cast<double>(most)) return std::nullopt;
  std::optional<std::string> plain = ask_runtime_with_care(symbol);
  if (plain && plain->size() <= most) return plain;
#endif
  return std::nullopt;
}

COVKIT_API std::string demangle(std::string_view name) {
  const std::string_view symbol = without_file_prefix(name);
  if (symbol.size() > longest_mangled_name) return std::string(symbol);
  const std::size_t most = std::min(most_demangled_growth * symbol.size(), longest_demangled_name);
  // A legacy name of Rust is also a valid name of C++, so it is tried first.
  std::optional<std::string> plain = rust::demangle_legacy(symbol);
  if (!plain) plain = rust::demangle_v0(symbol, most);
  if (!plain) plain = demangle_cpp(symbol, most);
  return plain ? std::move(*plain) : std::string(symbol);
}

}  // namespace covkit::detail
