// Gets the coverage that a request names, with only the kinds of points that it asks for.
#pragma once

#include <string>
#include <vector>

#include <covkit/io/search.hpp>
#include <covkit/load/options.hpp>
#include <covkit/model/coverage.hpp>

#include "request.hpp"

namespace cli::lcov {

/// How the -d folders are searched.
covkit::search_options searching_for(const request& call);

/// The paths, patterns and filters that apply to any input. It refers to `call`.
covkit::result<covkit::load_options> loading_for(const request& call);

/// The .gcda or .gcno files that a capture reads.
covkit::result<std::vector<std::string>> find_objects(const request& call);
covkit::result<covkit::coverage> read_capture(const request& call, const std::vector<std::string>& objects);

/// The names as they are, but for folders, and for wildcards that the shell did not expand. All must exist.
covkit::result<std::vector<std::string>> find_tracefiles(const request& call, const std::vector<std::string>& names);

/// Their sum. The patterns of --extract and --remove apply here, so that the other sections are never parsed.
covkit::result<covkit::coverage> read_tracefiles(const request& call, const std::vector<std::string>& files);

}  // namespace cli::lcov
