// covkit diff
#include <set>

#include <covkit/format/unified_diff/reader.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/io/text_file.hpp>
#include <covkit/report/detail/wording.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "inputs.hpp"
#include "job.hpp"

namespace cli {
namespace {

struct diff_job {
  job shared;
  std::string patch;
  std::vector<std::string> bases;
  bool fail_on_loss = false;
};

covkit::result<covkit::patch> read_patch(const std::string& path) {
  COVKIT_ASSIGN(const covkit::input_file text, covkit::open_text(path));
  return covkit::unified_diff::read(text.bytes(), {path == "-" ? "standard input" : path});
}

/// The sources on disk are the new ones. Their markers would fall on the wrong lines of the base, and could hide a
/// loss.
covkit::load_options for_base(covkit::load_options load, const covkit::compare_options& against) {
  if (!against.patch) return load;
  std::set<std::string> edited;
  for (const covkit::file_patch& file : against.patch->files)
    edited.insert(covkit::detail::comparable_path(against.root, file.old_path));
  load.source = [edited = std::move(edited), root = against.root](std::string_view path) {
    return edited.contains(covkit::detail::comparable_path(root, path)) ? std::string() : covkit::disk_sources()(path);
  };
  return load;
}

/// With neither a base nor HTML, the files that the patch does not touch need not be read.
covkit::result<findings> examine_change(const diff_job& settings, const std::vector<std::string>& inputs,
                                        const covkit::warning_handler& on_warning) {
  const covkit::load_options& load = settings.shared.load;
  covkit::compare_options against{.root = settings.shared.output.root};
  if (!settings.patch.empty()) {
    COVKIT_ASSIGN(against.patch, read_patch(settings.patch));
  }
  findings found;
  if (settings.bases.empty() && !wants_html(settings.shared.output)) {
    COVKIT_ASSIGN(found.data, load_changed(inputs, *against.patch, {against.root, on_warning}, load));
    COVKIT_ASSIGN(found.compared, covkit::compare(found.data, against));
    return found;
  }
  COVKIT_ASSIGN(const covkit::coverage whole, load_inputs(inputs, load));
  if (whole.empty()) return covkit::error{covkit::error_code::no_data, "no source file is left after the filters"};
  COVKIT_ASSIGN(found.data, against.patch ? covkit::diff(whole, *against.patch, {against.root}) : whole);
  if (settings.bases.empty()) {
    COVKIT_ASSIGN(found.compared, covkit::compare(found.data, against));
  } else {
    COVKIT_ASSIGN(against.base, load_inputs(settings.bases, for_base(load, against)));
  }
  against.on_warning = on_warning;
  std::optional<covkit::comparison>& of_whole = against.base ? found.compared : found.in_context;
  COVKIT_ASSIGN(of_whole, covkit::compare(whole, against));
  return found;
}

int apply_loss_gate(const covkit::category_totals& counts) {
  std::string losses;
  for (const auto& kind : covkit::detail::reports::point_kinds) {
    const std::uint64_t lost = (counts.*kind.counts)[covkit::category::lost];
    if (lost != 0) losses += covkit::detail::concat(losses.empty() ? "" : ", ", kind.key, ": ", lost);
  }
  if (losses.empty()) return done;
  say("coverage was lost (" + losses + ")");
  return below_threshold;
}

covkit::result<int> run_diff_job(const diff_job& settings, const std::vector<std::string>& inputs) {
  std::optional<covkit::error> unpaired;
  const auto on_warning = [&](const covkit::warning& note) {
    // A gate that no change could ever fail must not pass.
    const bool blinds_a_gate =
        (note.kind == covkit::warning_kind::wrong_root && (settings.shared.least_rate || settings.fail_on_loss)) ||
        (note.kind == covkit::warning_kind::no_common_base && settings.fail_on_loss);
    if (!blinds_a_gate) return say_warning(note);
    if (!unpaired) unpaired = {covkit::error_code::mismatch, note.message};
  };
  COVKIT_ASSIGN(findings found, examine_change(settings, inputs, on_warning));
  if (unpaired) return *unpaired;
  const covkit::coverage gated = found.data;
  const covkit::category_totals counts = found.compared->counts();
  COVKIT_TRY(
      write_outputs(settings.shared.output, std::move(found), default_output::table, settings.shared.load.threads));

  const int loss_status = settings.fail_on_loss ? apply_loss_gate(counts) : done;
  if (!settings.patch.empty() && std::all_of(gated.files().begin(), gated.files().end(),
                                             [](const covkit::file_view& file) { return file.lines.empty(); })) {
    say("the change touches no measured line");
    return loss_status;
  }
  COVKIT_ASSIGN(const int status,
                apply_threshold(settings.shared, gated, settings.patch.empty() ? "lines" : "changed lines"));
  return std::max(status, loss_status);
}

}  // namespace

covkit::result<int> run_diff(arguments given) {
  diff_job settings;
  const syntax command{
      "diff INPUT... [--patch FILE] [--base INPUT] [OPTION...]",
      "With --patch, prints per file the coverage of the lines that a change adds, and those that no test ran.\n"
      "With --base, also what gained and lost coverage. --base alone compares two runs of the same source.",
      "git diff main...HEAD | covkit diff shard*.info --patch - --exclude '*/tests/*' --fail-under 90",
      with_shared_options(settings.shared,
                          {{"--patch", "FILE", "the change, as a unified diff", set_text(settings.patch)},
                           {"--base", "INPUT", "the coverage before the change; repeatable", append_to(settings.bases)},
                           {"--fail-on-loss", "", "exit with 1 if anything that the base covered is now uncovered",
                            set_flag(settings.fail_on_loss)}})};
  COVKIT_ASSIGN(const auto inputs, parse(command, given));
  if (!inputs) return done;
  if (inputs->empty()) return misuse(command, "no input given");
  if (settings.patch.empty() && settings.bases.empty()) return misuse(command, "--patch is missing, and so is --base");
  if (settings.fail_on_loss && settings.bases.empty()) return misuse(command, "--fail-on-loss needs --base");
  COVKIT_TRY(check_outputs(settings.shared.output));
  return run_diff_job(settings, *inputs);
}

}  // namespace cli
