// -o and --format: which writer fills which file.
#pragma once

#include <string>
#include <vector>

#include <covkit/model/coverage.hpp>

#include "arguments.hpp"

namespace cli {

struct output_request {
  std::vector<std::string> paths;
  std::string format;
};

/// What a command writes when neither --format nor an extension says.
enum class default_output : bool { tracefile, table };

std::vector<option> output_options(output_request& into);
/// Finds mistakes before the inputs are read.
covkit::result<void> check_outputs(const output_request& request);
covkit::result<void> write_outputs(const output_request& request, const covkit::coverage& data, default_output usual);

}  // namespace cli
