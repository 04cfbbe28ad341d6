// The commands. Each takes the arguments after its name and gives the exit status; an error exits with 2.
#pragma once

#include "arguments.hpp"

namespace cli {

inline constexpr int done = 0;
inline constexpr int below_threshold = 1;
inline constexpr int failed = 2;

struct command_entry {
  std::string_view name;
  std::string_view summary;
  covkit::result<int> (*run)(arguments);
  /// The names of its own commands, with blanks between them.
  std::string_view parts = {};
};

std::vector<command_entry> all_commands();
/// Those that take another tool's command line.
std::span<const command_entry> front_commands();
/// Of covkit's own commands and their parts, without setters.
std::vector<syntax> all_tables();

covkit::result<int> run_generate(arguments given);
covkit::result<int> run_merge(arguments given);
covkit::result<int> run_extract(arguments given);
covkit::result<int> run_remove(arguments given);
covkit::result<int> run_diff(arguments given);
covkit::result<int> run_report(arguments given);
covkit::result<int> run_tests(arguments given);
covkit::result<int> run_profile(arguments given);
/// `suffix` is the rest of the program's name, such as "-19".
covkit::result<int> run_as_llvm_profdata(std::string_view suffix, arguments given);
covkit::result<int> run_images(arguments given);
covkit::result<int> run_calls(arguments given);
covkit::result<int> run_lcov(arguments given);
covkit::result<int> run_geninfo(arguments given);
covkit::result<int> run_genhtml(arguments given);
covkit::result<int> run_llvm_cov(arguments given);
covkit::result<int> run_as_llvm_cov(std::string_view suffix, arguments given);

}  // namespace cli
