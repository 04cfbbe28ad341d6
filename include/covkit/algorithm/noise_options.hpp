// What the noise filters are asked to drop, and what they tell of it. noise.hpp applies them, and so does load().
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include <covkit/model/coverage.hpp>

namespace covkit {

/// load() calls the predicates from several threads at once.
struct noise_options {
  /// Drop the branches of C and C++ lines that have no condition.
  bool branch = false;
  /// Drop the C and C++ lines that are only braces, unless a function has no other.
  bool brace = false;
  /// Drop the branches that only an exception takes.
  bool exception = false;
  /// Is given a source line without its line end. True drops every point that starts on it.
  std::function<bool(std::string_view line)> exclude_lines = {};
  /// The same for branches and conditions alone.
  std::function<bool(std::string_view line)> exclude_branches = {};
  /// Is given a demangled name. True drops the function, and all in it if its extent is known.
  std::function<bool(std::string_view name)> exclude_functions = {};
  /// Give it the names as the records have them, which may be mangled.
  bool names_as_recorded = false;
};

/// A point that several filters would drop counts for the first of them.
enum class noise_filter : std::uint8_t { exclude_functions, exclude_lines, exclude_branches, exception, branch, brace };

/// A point counts once, however many test names have it. Each instance of a function counts.
struct dropped_points {
  noise_filter by = {};
  std::uint64_t lines = 0;
  std::uint64_t functions = 0;
  std::uint64_t branches = 0;
  std::uint64_t conditions = 0;
  std::uint64_t regions = 0;
};

struct filtered_coverage {
  coverage data = {};
  /// What the filters were given. compare() tells by it that a changed file which they emptied was measured.
  coverage unfiltered = {};
  /// One for each filter that was on, in the order of noise_filter.
  std::vector<dropped_points> dropped = {};
  /// How many files load() skipped as external. Their points were never read, so they have no count.
  std::uint64_t external_files = 0;
};

namespace detail {

inline bool reads_sources(const noise_options& options) noexcept {
  return options.branch || options.brace || options.exclude_lines || options.exclude_branches ||
         options.exclude_functions;
}

}  // namespace detail
}  // namespace covkit
