// covkit diff
#include "commands.hpp"
#include "gates.hpp"
#include "inputs.hpp"
#include "job.hpp"

namespace cli {

covkit::result<int> run_diff(arguments given) {
  job settings;
  std::string patch;
  std::vector<option> own{
      {"--patch", "FILE", "the change, as a unified diff", set_text(patch)},
      {"--base", "INPUT", "the coverage before the change; repeatable", append_to(settings.change.bases)}};
  for (option& each : comparing_options(settings.gates)) own.push_back(std::move(each));
  const syntax command{
      "diff INPUT... [--patch FILE] [--base INPUT] [OPTION...]",
      "With --patch, prints per file the coverage of the lines that a change adds, and those that no test ran.\n"
      "With --base, also what gained and lost coverage. --base alone compares two runs of the same source.",
      "git diff main...HEAD | covkit diff shard*.info --patch - --exclude '*/tests/*' --fail-under 90",
      with_shared_options(settings, std::move(own)), component_sections(settings)};
  COVKIT_ASSIGN(const auto inputs, parse(command, given));
  if (!inputs) return done;
  if (inputs->empty() && settings.load.per_test.empty()) return misuse(command, "no input given");
  const bool has_base = !settings.change.bases.empty();
  if (patch.empty() && !has_base) return misuse(command, "--patch is missing, and so is --base");
  if (!patch.empty()) {
    COVKIT_ASSIGN(settings.change.patch, read_patch(patch));
  }
  return run_job(std::move(settings), *inputs, default_output::table);
}

}  // namespace cli
