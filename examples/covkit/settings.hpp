// Gives the keys of covkit.cfg to the options of the same names.
#pragma once

#include <functional>
#include <vector>

#include "arguments.hpp"

namespace cli {

/// --config and --no-config. Only a command that has them reads the file.
/// `on_applied` is called between the file's values and the command line's.
std::vector<option> settings_options(const std::function<void()>& on_applied = {});

/// Finds the file as `given` says, and applies it. The result is the options that it set.
covkit::result<std::vector<const option*>> apply_settings(const syntax& command,
                                                          const std::vector<given_option>& given);

}  // namespace cli
