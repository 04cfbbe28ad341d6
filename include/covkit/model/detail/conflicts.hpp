// What is said when two records of one source file cannot simply be added.
#pragma once

#include <covkit/core/detail/text.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/model/file_view.hpp>

namespace covkit::detail {

inline void warn_saturated(const warning_handler& handler, std::string_view path) {
  warn(handler, warning_kind::saturated, concat("a count of ", path, " passes 2^64-1, and stops there"));
}

[[gnu::noinline]] inline void warn_two_starts(const warning_handler& handler, std::string_view path, const function& a,
                                              const function& b) {
  if (!handler) return;
  const bool ascending = a.start_line < b.start_line;
  warn(handler, warning_kind::function_start,
       concat("function ", a.name, " starts on line ", (ascending ? a : b).start_line, " and on line ",
              (ascending ? b : a).start_line, " of ", path,
              "; the first is kept. Are the inputs from one revision and one compiler?"));
}

inline error different_revisions(std::string_view path, std::string_view what, std::string_view a, std::string_view b) {
  if (b < a) std::swap(a, b);
  return {error_code::mismatch, concat(path, " has two ", what, ", ", excerpt(a), " and ", excerpt(b),
                                       "; the data comes from different revisions of that file")};
}

inline error checksums_differ(std::string_view path, const line_checksum& a, const line_checksum& b) {
  return different_revisions(path, concat("checksums for line ", a.line), a.text, b.text);
}

}  // namespace covkit::detail
