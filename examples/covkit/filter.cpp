// covkit extract and covkit remove
#include "commands.hpp"
#include "job.hpp"

namespace cli {
namespace {

covkit::result<int> run_filter(syntax command, std::vector<std::string> covkit::load_options::* patterns,
                               arguments given) {
  job settings;
  command.options = with_shared_options(settings);
  command.add_component = component_sections(settings);
  // The patterns of the file would keep more than was asked for.
  if (patterns == &covkit::load_options::include) command.not_settings = {"--include"};
  COVKIT_ASSIGN(const auto operands, parse(command, given));
  if (!operands) return done;
  if (operands->size() < 2) return misuse(command, "expected an input and at least one pattern");
  std::vector<std::string>& list = settings.load.*patterns;
  list.insert(list.end(), operands->begin() + 1, operands->end());
  return run_job(std::move(settings), {operands->front()}, default_output::tracefile);
}

}  // namespace

covkit::result<int> run_extract(arguments given) {
  return run_filter({"extract INPUT PATTERN... [OPTION...]",
                     "Keeps the source files that match a pattern. A pattern must match the whole path: * is any run\n"
                     "of characters and ? any one, / included. Quote patterns, so that the shell leaves them alone.",
                     "covkit extract coverage.info '*/src/*' '*/include/*' -o product.info",
                     {}},
                    &covkit::load_options::include, given);
}

covkit::result<int> run_remove(arguments given) {
  return run_filter({"remove INPUT PATTERN... [OPTION...]",
                     "Drops the source files that match a pattern. A pattern must match the whole path: * is any run\n"
                     "of characters and ? any one, / included. Quote patterns, so that the shell leaves them alone.",
                     "covkit remove coverage.info '/usr/*' '*/tests/*' -o coverage.info",
                     {}},
                    &covkit::load_options::exclude, given);
}

}  // namespace cli
