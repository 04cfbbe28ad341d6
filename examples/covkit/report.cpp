// covkit report
#include "commands.hpp"
#include "job.hpp"

namespace cli {

covkit::result<int> run_report(arguments given) {
  job settings;
  const syntax command{"report INPUT... [OPTION...]",
                       "Prints a table of the totals, or writes other reports. The inputs are those of 'covkit merge'.",
                       "covkit report ./program *.profraw -o - -o html/ --fail-under 80", with_shared_options(settings),
                       component_sections(settings)};
  COVKIT_ASSIGN(const auto inputs, parse(command, given));
  if (!inputs) return done;
  if (inputs->empty() && settings.load.per_test.empty()) return misuse(command, "no input given");
  return run_job(std::move(settings), *inputs, default_output::table);
}

}  // namespace cli
