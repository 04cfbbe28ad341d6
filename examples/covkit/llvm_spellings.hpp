// What the command lines of LLVM's tools have in common.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "arguments.hpp"

namespace cli {

/// The value label of a flag whose setter is given "true", "false", "1" or "0".
inline constexpr std::string_view llvm_boolean = "[=BOOL]";
/// The value label of an option that takes all the later words that are no options.
inline constexpr std::string_view llvm_file_list = "FILE...";

/// The words as parse() takes them. LLVM's tools take any option with one dash or two, and a flag with "=false".
std::vector<std::string> without_llvm_spellings(const syntax& command, arguments given);

/// Each "@FILE" is replaced by the words in that file, which are quoted as in a shell and may name further files.
covkit::result<std::vector<std::string>> expand_response_files(arguments given);

bool asks_for_version(arguments given);
/// `suffix` is the rest of the program's name, such as "-19".
covkit::result<int> print_llvm_version(std::string_view suffix);

}  // namespace cli
