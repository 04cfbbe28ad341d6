// covkit diff
#include <covkit/format/unified_diff/reader.hpp>
#include <covkit/io/text_file.hpp>

#include "commands.hpp"
#include "job.hpp"

namespace cli {
namespace {

covkit::result<covkit::patch> read_patch(const std::string& path) {
  COVKIT_ASSIGN(const covkit::input_file text, covkit::open_text(path));
  return covkit::unified_diff::read(text.bytes(), {path == "-" ? "standard input" : path});
}

}  // namespace

covkit::result<int> run_diff(arguments given) {
  job settings;
  std::string patch;
  const syntax command{
      "diff INPUT... [--patch FILE] [--base INPUT] [OPTION...]",
      "With --patch, prints per file the coverage of the lines that a change adds, and those that no test ran.\n"
      "With --base, also what gained and lost coverage. --base alone compares two runs of the same source.",
      "git diff main...HEAD | covkit diff shard*.info --patch - --exclude '*/tests/*' --fail-under 90",
      with_shared_options(
          settings,
          {{"--patch", "FILE", "the change, as a unified diff", set_text(patch)},
           {"--base", "INPUT", "the coverage before the change; repeatable", append_to(settings.change.bases)},
           {"--fail-on-loss", "", "exit with 1 if anything that the base covered is now uncovered",
            set_gate(settings, covkit::gate_kind::no_loss)},
           {"--fail-on-unmeasured", "", "exit with 1 if the change adds code to a file that has no data",
            set_gate(settings, covkit::gate_kind::all_measured)}})};
  COVKIT_ASSIGN(const auto inputs, parse(command, given));
  if (!inputs) return done;
  if (inputs->empty()) return misuse(command, "no input given");
  const bool has_base = !settings.change.bases.empty();
  if (patch.empty() && !has_base) return misuse(command, "--patch is missing, and so is --base");
  for (const covkit::gate& rule : settings.gates) {
    if (rule.kind == covkit::gate_kind::no_loss && !has_base) return misuse(command, "--fail-on-loss needs --base");
    if (rule.kind == covkit::gate_kind::all_measured && patch.empty())
      return misuse(command, "--fail-on-unmeasured needs --patch");
  }
  if (!patch.empty()) {
    COVKIT_ASSIGN(settings.change.patch, read_patch(patch));
  }
  return run_job(std::move(settings), *inputs, default_output::table);
}

}  // namespace cli
