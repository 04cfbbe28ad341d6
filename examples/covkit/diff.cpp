// covkit diff
#include <covkit/format/unified_diff/reader.hpp>
#include <covkit/io/detail/folder.hpp>
#include <covkit/io/text_file.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "inputs.hpp"
#include "job.hpp"

namespace cli {
namespace {

/// The nearest folder upward that holds .git, else the current one.
std::string default_root() {
  std::string here = covkit::detail::absolute_path(".");
  for (std::string_view folder = here; !folder.empty();) {
    if (covkit::detail::path_exists(covkit::detail::join_path(folder, ".git"))) return std::string(folder);
    folder = folder == "/" ? "" : covkit::detail::parent_path(folder);
  }
  return here;
}

covkit::result<covkit::patch> read_patch(const std::string& path) {
  COVKIT_ASSIGN(const covkit::input_file text, covkit::open_text(path));
  return covkit::unified_diff::read(text.bytes(), {path == "-" ? "standard input" : path});
}

}  // namespace

covkit::result<int> run_diff(arguments given) {
  job settings;
  std::string patch_path;
  std::string root;
  const syntax command{
      "diff INPUT... --patch FILE [OPTION...]",
      "Prints, per file, the coverage of the lines that a change adds, and those that no test ran.",
      "git diff main...HEAD | covkit diff shard*.info --patch - --exclude '*/tests/*' --fail-under 90",
      with_shared_options(settings, {{"--patch", "FILE", "the change, as a unified diff", set_text(patch_path)},
                                     {"--root", "DIR", "where the diff's paths start; by default the repository's top",
                                      set_text(root)}})};
  COVKIT_ASSIGN(const auto inputs, parse(command, given));
  if (!inputs) return done;
  if (inputs->empty()) return misuse(command, "no input given");
  if (patch_path.empty()) return misuse(command, "--patch is missing");
  COVKIT_TRY(check_outputs(settings.output));
  COVKIT_ASSIGN(const covkit::patch change, read_patch(patch_path));

  std::optional<covkit::error> wrong_root;
  const auto on_warning = [&](const covkit::warning& note) {
    // A gate that no change could ever fail must not pass.
    if (note.kind != "wrong-root" || !settings.least_rate) return say_warning(note);
    wrong_root = {covkit::error_code::mismatch, note.message};
  };
  root = root.empty() ? default_root() : covkit::detail::absolute_path(root);
  COVKIT_ASSIGN(const covkit::coverage changed, load_changed(*inputs, change, {root, on_warning}, settings.load));
  if (wrong_root) return *wrong_root;
  COVKIT_TRY(write_outputs(settings.output, changed, default_output::table));
  if (changed.empty()) {
    say("the change touches no measured line");
    return done;
  }
  return apply_threshold(settings, changed, "changed lines");
}

}  // namespace cli
