// The lists that --prune-tests and --map-functions write about the inputs of --add-tracefile.
#pragma once

#include <string>
#include <vector>

#include "request.hpp"

namespace cli::lcov {

/// The files that have a point, or hit one, that no file before them did.
covkit::result<std::vector<std::string>> useful_inputs(const request& call, const std::vector<std::string>& files);

/// For each function that ran "NAME: SOURCE:LINE", and below it the files in which it did.
covkit::result<std::string> inputs_by_function(const request& call, const std::vector<std::string>& files);

}  // namespace cli::lcov
