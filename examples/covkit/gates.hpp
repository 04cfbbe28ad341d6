// The options that set gates. The command line, covkit.cfg and its components share them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/gate.hpp>

#include "arguments.hpp"

namespace cli {

inline constexpr std::string_view gates_heading = "Gates";

/// --fail-under and its kin. Without a `component` they look at all files. `into` must outlive them.
std::vector<option> rate_options(std::vector<covkit::gate>& into, const std::string& component = {});
/// Those that need a base or a patch.
std::vector<option> comparing_options(std::vector<covkit::gate>& into, const std::string& component = {});

}  // namespace cli
