// Turns --filter, --omit-lines, --erase-functions and the keys for markers into the library's filters.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/result.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/model/coverage.hpp>

namespace cli::lcov {

struct capture_request;
struct request;

struct filter_request {
  /// Each holds names, with commas between them.
  std::vector<std::string> lists;
  std::vector<std::string> omitted_lines;
  std::vector<std::string> erased_functions;
  bool blanks_that_ran = false;
  /// A trivial function has fewer lines than this.
  std::size_t trivial_lines = 5;

  bool has(std::string_view name) const;
};

/// Fails on a name that lcov does not know.
covkit::result<void> check_filters(const filter_request& wanted);

/// Whether an expression stands for one of the markers, so that load() must leave them to the filters.
bool has_own_markers(const capture_request& capture);

using point_filter = std::function<covkit::coverage(const covkit::coverage&, const covkit::source_provider&)>;

covkit::result<point_filter> compile_filters(const request& call);

}  // namespace cli::lcov
