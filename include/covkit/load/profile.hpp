// Reads and merges LLVM profiles of any kind and version, in parallel.
//
// The result, the warnings and the error are the same for any number of threads. Each thread holds
// one file at a time, so memory follows the result and not the number of inputs.
#pragma once

#include <vector>

#include <covkit/core/linkage.hpp>
#include <covkit/load/profile_options.hpp>
#include <covkit/model/profile.hpp>

namespace covkit {

/// Where two inputs disagree on a function's number of counters, the earlier one stays.
COVKIT_API result<profile> load_profile(const std::vector<profile_input>& inputs,
                                        const profile_load_options& options = {});

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/profile_body.hpp>
#endif
