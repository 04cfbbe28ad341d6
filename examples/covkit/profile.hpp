// What `covkit profile merge` and `covkit profile show` have in common.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <covkit/load/profile.hpp>

#include "arguments.hpp"

namespace cli {

struct profile_job {
  std::vector<covkit::profile_input> inputs;
  covkit::profile_load_options load;
  std::string output;
};

/// Adds the shared options to the command's own, and fills `job`. False if --help was answered.
covkit::result<bool> parse_profile_job(syntax& command, arguments given, profile_job& job);

covkit::result<int> run_profile_merge(arguments given);
covkit::result<int> run_profile_show(arguments given);

}  // namespace cli
