// Merges folders of .gcda files into one, in parallel, as gcov-tool merge does for two.
//
// Files are paired by their path below their folder. The output changes all at once or not at all, so it may be one of
// the inputs, and a failed merge can be repeated. No link inside it is followed. Memory follows the result.
#pragma once

#include <string>
#include <vector>

#include <covkit/core/linkage.hpp>
#include <covkit/load/profile.hpp>

namespace covkit::gcov {

/// Each input is a folder to search, or one .gcda file, which goes by its base name. `output` is a folder, or the one
/// file to write if it ends in ".gcda". Other files in that folder stay. `options.sparse` does not apply.
COVKIT_API result<void> merge_data(const std::vector<profile_input>& inputs, const std::string& output,
                                   const profile_load_options& options = {});

}  // namespace covkit::gcov

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/gcov_data_body.hpp>
#endif
