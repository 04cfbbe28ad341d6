// The kinds of line in a tracefile.
#pragma once

#include <string_view>

namespace covkit::detail::tracefile {

/// A comment to other tools. It keeps a file with no denominator from reading back as fully covered.
inline constexpr std::string_view executed_only_mark = "#executed-only";

constexpr bool is_point_tag(std::string_view tag) noexcept {
  return tag == "DA" || tag == "BRDA" || tag == "FN" || tag == "FNDA" || tag == "FNL" || tag == "FNA" || tag == "MCDC";
}

constexpr bool opens_section(std::string_view tag) noexcept { return tag == "SF" || tag == "KF"; }
constexpr bool is_total(std::string_view tag) noexcept {
  return tag == "LF" || tag == "LH" || tag == "FNF" || tag == "FNH" || tag == "BRF" || tag == "BRH" || tag == "MCF" ||
         tag == "MCH";
}

}  // namespace covkit::detail::tracefile
