// The options that say what to write, and where.
#pragma once

#include <string>
#include <vector>

#include <covkit/save/outputs.hpp>

#include "arguments.hpp"

namespace cli {

struct output_request {
  std::vector<std::string> paths;
  covkit::save_options how;
};

/// -o, --format, --root and --source-folder.
std::vector<option> output_options(output_request& into);
/// How reports look.
std::vector<option> layout_options(covkit::save_options& into);

}  // namespace cli
