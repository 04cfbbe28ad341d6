// Completion scripts for shells, made from the option tables.
#pragma once

#include <string>

namespace cli {

std::string bash_completions();
std::string zsh_completions();
std::string fish_completions();

}  // namespace cli
