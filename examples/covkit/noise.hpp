// The options that take noise out of a job, and the notes on what they dropped.
#pragma once

#include <vector>

#include <covkit/load/options.hpp>
#include <covkit/save/outputs.hpp>

#include "arguments.hpp"

namespace cli {

/// They write into `load`, which must outlive them.
std::vector<option> noise_options(covkit::load_options& load);

/// Makes a text table that has files outside the root end with a line that says so.
void point_out_external_files(covkit::save_options& saving);

}  // namespace cli
