// Tells by its path alone whether a file may be taken for source code. Paths are real ones, with "/" between names.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <covkit/core/detail/text.hpp>

namespace covkit::detail {

/// Whether a relative path is, or passes through, something like ".env" or ".git".
constexpr bool is_hidden(std::string_view path) noexcept { return path.starts_with('.') || contains(path, "/."); }

inline bool is_source_extension(std::string_view extension) {
  // What compilers and coverage tools measure. Formats that hold settings or keys, such as JSON or YAML, are not here.
  constexpr std::string_view known =
      " c cc cp cpp cxx c++ h hh hp hpp hxx h++ inl ipp tpp tcc txx icc inc def cppm ixx ccm cxxm ino moc i ii "
      " m mm cu cuh hip cl ispc s asm l ll lex y yy ypp rl re gperf td "
      " f for ftn fpp f77 f90 f95 f03 f08 ada adb ads d di mod cob cbl pas "
      " rs go swift zig nim vala vapi cr jl hs ml mli erl ex exs "
      " java kt kts scala groovy clj cs fs vb dart "
      " js jsx mjs cjs ts tsx mts cts vue svelte coffee "
      " py pyx pxd pxi rb pl pm php lua r tcl sh bash sol v sv svh vhd vhdl ";
  std::string word = concat(' ', extension, ' ');
  constexpr char case_bit = 0x20;
  for (char& c : word) c = is_letter(c) ? static_cast<char>(c | case_bit) : c;
  return !extension.empty() && !contains(extension, " ") && contains(known, word);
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
