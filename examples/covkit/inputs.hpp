// covkit::load, which leaves no progress bar behind.
#pragma once

#include <string>
#include <vector>

#include <covkit/load/options.hpp>
#include <covkit/model/coverage.hpp>

namespace cli {

covkit::result<covkit::coverage> load_inputs(const std::vector<std::string>& inputs,
                                             const covkit::load_options& options);

}  // namespace cli
