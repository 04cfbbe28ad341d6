// covkit::load, which leaves no progress bar behind.
#pragma once

#include <string>
#include <vector>

#include <covkit/load/options.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/patch.hpp>

namespace cli {

covkit::result<covkit::coverage> load_inputs(const std::vector<std::string>& inputs,
                                             const covkit::load_options& options);

/// A unified diff, from a file or from "-".
covkit::result<covkit::patch> read_patch(const std::string& path);

}  // namespace cli
