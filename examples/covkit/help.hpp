// The text of --help, and what a mistyped name may have meant.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "arguments.hpp"

namespace cli {

struct option_group {
  std::string_view heading;
  std::vector<const option*> options;
};

/// In the order in which the headings first appear.
std::vector<option_group> groups_of(const syntax& command);

std::string help_text(const syntax& command);

/// The spellings that start with "--".
std::vector<std::string_view> long_names(const std::vector<option>& options);

/// " (did you mean NAME?)" for the nearest of `names`, or nothing if none is near.
std::string suggestion(std::string_view typed, const std::vector<std::string_view>& names);

}  // namespace cli
