// The commands. Each takes the arguments after its name and gives the exit status; an error exits with 2.
#pragma once

#include "arguments.hpp"

namespace cli {

inline constexpr int done = 0;
inline constexpr int below_threshold = 1;
inline constexpr int failed = 2;

covkit::result<int> run_merge(arguments given);
covkit::result<int> run_extract(arguments given);
covkit::result<int> run_remove(arguments given);
covkit::result<int> run_diff(arguments given);
covkit::result<int> run_report(arguments given);
covkit::result<int> run_profile(arguments given);
/// `suffix` is the rest of the program's name, such as "-19".
covkit::result<int> run_as_llvm_profdata(std::string_view suffix, arguments given);
covkit::result<int> run_images(arguments given);
covkit::result<int> run_calls(arguments given);
covkit::result<int> run_lcov(arguments given);

}  // namespace cli
