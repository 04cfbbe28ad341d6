// The one table of source languages, and which of them a file's name stands for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <covkit/core/detail/path.hpp>

namespace covkit::detail {

/// How a language writes comments and strings. `hash` is Python's way, which Ruby, Perl and the shells are close to.
enum class source_syntax : std::uint8_t { unknown, c, rust, go, java, javascript, hash };

struct language {
  /// One for all files that one tool measures together, such as those of C, C++ and CUDA.
  std::string_view name = {};
  source_syntax syntax = source_syntax::unknown;
  /// Each between two spaces.
  std::string_view extensions = {};
  /// All code that runs is in function bodies, in braces.
  bool braced_functions = false;
};

/// What compilers and coverage tools measure. Formats that hold settings or keys, such as JSON or YAML, are not here.
inline constexpr language known_languages[] = {
    {"C", source_syntax::c, " c cc cp cpp cxx c++ C cu hip m mm cppm ixx h hh hpp hxx h++ H cuh inl ipp tpp tcc txx ",
     true},
    {"Rust", source_syntax::rust, " rs ", true},
    {"Go", source_syntax::go, " go ", true},
    {"Java", source_syntax::java, " java ", true},
    {"Kotlin", source_syntax::java, " kt "},
    {"Scala", source_syntax::java, " scala "},
    {"C#", source_syntax::java, " cs "},
    {"Swift", source_syntax::java, " swift "},
    {"JavaScript", source_syntax::javascript, " js mjs cjs jsx ts mts cts tsx "},
    {"Python", source_syntax::hash, " py "},
    {"Ruby", source_syntax::hash, " rb "},
    {"Perl", source_syntax::hash, " pl pm "},
    {"shell", source_syntax::hash, " sh bash "},
    // Source code whose syntax covkit does not know.
    {{},
     source_syntax::unknown,
     " hp icc inc def ccm cxxm ino moc i ii cl ispc s asm l ll lex y yy ypp rl re gperf td "
     " f for ftn fpp f77 f90 f95 f03 f08 ada adb ads d di mod cob cbl pas "
     " zig nim vala vapi cr jl hs ml mli erl ex exs kts groovy clj fs vb dart vue svelte coffee "
     " pyx pxd pxi php lua r tcl sol v sv svh vhd vhdl "},
};

/// Without the dot. Empty if there is none.
constexpr std::string_view extension_of(std::string_view path) noexcept {
  const std::string_view name = base_name(path);
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos || dot == 0 ? std::string_view() : name.substr(dot + 1);
}

/// Whether `word` is in a list such as " a b c ".
constexpr bool is_listed(std::string_view word, std::string_view list) noexcept {
  for (std::size_t at = 0; !word.empty() && (at = list.find(word, at + 1)) != std::string_view::npos;) {
    if (list[at - 1] == ' ' && list.substr(at + word.size()).starts_with(' ')) return true;
  }
  return false;
}

/// An extension of no named language is a language of its own, and its name views `path`.
constexpr language language_of(std::string_view path) noexcept {
  const std::string_view extension = extension_of(path);
  for (const language& known : known_languages) {
    if (!known.name.empty() && is_listed(extension, known.extensions)) return known;
  }
  return {extension};
}

}  // namespace covkit::detail
