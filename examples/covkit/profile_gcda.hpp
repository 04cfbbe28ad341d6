// `covkit profile merge` for GCC's data files.
#pragma once

#include <string>
#include <vector>

#include <covkit/load/profile.hpp>

namespace cli {

/// A .gcda file, or a folder that holds some and no .profraw file.
bool is_gcda_input(const std::string& path);

covkit::result<void> merge_gcda(const std::vector<covkit::profile_input>& inputs, const std::string& output,
                                const covkit::profile_load_options& options);

}  // namespace cli
