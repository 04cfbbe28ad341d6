// covkit::load, compiled once for all commands.
#pragma once

#include <string>
#include <vector>

#include <covkit/algorithm/diff.hpp>
#include <covkit/load/options.hpp>

namespace cli {

covkit::result<covkit::coverage> load_inputs(const std::vector<std::string>& inputs,
                                             const covkit::load_options& options);
covkit::result<covkit::coverage> load_changed(const std::vector<std::string>& inputs, const covkit::patch& change,
                                              const covkit::diff_options& where, const covkit::load_options& options);

}  // namespace cli
