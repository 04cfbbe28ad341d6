// Tells by its path alone whether a file may be taken for source code. Paths are real ones, with "/" between names.
#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>

#include <covkit/core/detail/languages.hpp>
#include <covkit/core/detail/text.hpp>

namespace covkit::detail {

/// Whether a relative path is, or passes through, something like ".env" or ".git".
constexpr bool is_hidden(std::string_view path) noexcept { return path.starts_with('.') || contains(path, "/."); }

/// In either case, as Fortran has both ".f90" and ".F90".
inline bool is_source_extension(std::string_view extension) {
  std::string word(extension);
  constexpr char case_bit = 0x20;
  for (char& c : word) c = is_letter(c) ? static_cast<char>(c | case_bit) : c;
  const auto has_it = [&](const language& each) { return is_listed(word, each.extensions); };
  return !contains(word, " ") && std::any_of(std::begin(known_languages), std::end(known_languages), has_it);
}

/// Hidden folders on the way are fine, since package managers keep sources in them.
inline bool looks_like_source(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (is_hidden(name)) return false;
  if (const std::size_t dot = name.rfind('.'); dot != std::string_view::npos)
    return is_source_extension(name.substr(dot + 1));
  // Headers such as <vector>, <Eigen/Core> and <QString> have no extension. Apple's frameworks use the second name.
  for (const std::string_view folder : {"/include/", "/Headers/"}) {
    const std::size_t at = path.rfind(folder);
    if (at != std::string_view::npos && !is_hidden(path.substr(at + folder.size()))) return true;
  }
  return false;
}

}  // namespace covkit::detail
