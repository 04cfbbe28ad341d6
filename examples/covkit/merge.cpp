// covkit merge
#include "commands.hpp"
#include "job.hpp"

namespace cli {

covkit::result<int> run_merge(arguments given) {
  job settings;
  const syntax command{
      "merge INPUT... [OPTION...]",
      "Adds up the inputs and prints a tracefile. An INPUT is a tracefile, Cobertura XML, gcov's files,\n"
      "an LLVM profile with its binary, a Callgrind profile, a build folder, - for standard input,\n"
      "or @FILE for a list.",
      "covkit merge build/ shard*.info --exclude '/usr/*' -o coverage.info", with_shared_options(settings),
      component_sections(settings)};
  COVKIT_ASSIGN(const auto inputs, parse(command, given));
  if (!inputs) return done;
  if (inputs->empty() && settings.load.per_test.empty()) return misuse(command, "no input given");
  return run_job(std::move(settings), *inputs, default_output::tracefile);
}

}  // namespace cli
