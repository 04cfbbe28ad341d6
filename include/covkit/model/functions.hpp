// The functions of a file as they are written in the source, each with its points, its complexity and its risk.
//
//   for (const covkit::source_function& each : covkit::list_functions(file)) {
//     if (each.risk() > 30) std::cout << each.key.name << " needs tests\n";
//   }
//
// The result borrows the names of the file. Nothing fails. docs/rates.md has the rules.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <covkit/core/linkage.hpp>
#include <covkit/model/totals.hpp>

namespace covkit {

struct source_function {
  /// With the name that sorts first among its records. It is mangled as they are.
  function key = {};
  /// The sum over its records.
  std::uint64_t calls = 0;
  /// Its instances, as rising positions in file_view::functions.
  std::vector<std::size_t> records = {};
  /// Without the points of the functions inside it, such as lambdas. If it was never called, none is hit.
  totals points = {};
  /// Its decisions plus one. They are counted from its branches, so this is 1 if the input has none.
  std::uint64_t complexity = 1;

  /// The CRAP score: complexity^2 * (share of lines missed)^3 + complexity. Above 30 is commonly taken as too high.
  double risk() const noexcept {
    const tally ran = points.lines.found != 0 ? points.lines : tally{1, calls != 0 ? 1U : 0U};
    const double missed = static_cast<double>(ran.missed()) / static_cast<double>(ran.found);
    const auto paths = static_cast<double>(complexity);
    return paths * paths * missed * missed * missed + paths;
  }
};

/// By start line. These are the functions that totals::functions counts.
COVKIT_API std::vector<source_function> list_functions(const file_view& file);

namespace detail {
/// The same for a caller that has group_functions() of the file, which is most of the work.
COVKIT_API std::vector<source_function> list_grouped_functions(const file_view& file, const written_functions& written);
}  // namespace detail

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/model/detail/functions_body.hpp>
#endif
