#include <string>
#include <string_view>
#include <utility>

#include "support/shell.hpp"

namespace command_help_test {

using testing::check_contains;
using testing::has_program;
using testing::shell;

TEST_CASE("help: a mistyped name gets the nearest one, and a far one gets none") {
  const testing::scratch_folder folder;
  const std::pair<std::string, std::string_view> cases[] = {
      {"reprot", "(did you mean report?)"},
      {"version", "(did you mean --version?)"},
      {"profile shwo", "(did you mean show?)"},
      {"report a --fail-under-branch 1", "(did you mean --fail-under-branches?)"},
      {"report a --FAIL_UNDER=1", "(did you mean --fail-under?)"},
      {"report a -exclude x", "(did you mean --exclude?)"},
      {"report a --patch x", "belongs to 'covkit diff'"},
      {"report a --zebra", "--zebra; see"}};
  for (const auto& each : cases) {
    const auto run = shell(folder, "covkit " + each.first);
    CHECK(run.status == 2);
    check_contains(run.err, each.second);
  }
}

TEST_CASE("help: the gates come before the options of HIP") {
  const std::string help = shell(testing::scratch_folder(), "covkit help report").out;
  check_contains(help, "\nHIP:\n  --side");
  CHECK(help.find("\nGates:\n  --fail-under ") < help.find("\nHIP:"));
}

TEST_CASE("generate: the man page and every completion script have each option of --help") {
  const testing::scratch_folder folder;
  const auto run = shell(folder, R"sh(
    for name in merge diff report calls images 'profile merge' 'profile show'; do covkit $name --help; done |
      sed -n 's/^  \(-., \)\{0,1\}--\([a-z-]*\).*/\2/p' | sort -u > options
    test "$(wc -l < options)" -gt 50 || echo 'too few options'
    for kind in man bash zsh fish; do
      covkit generate $kind | sed 's/\\-/-/g; s/ -l / --/g' > $kind
      while read -r option; do grep -qF -e "--$option" $kind || echo "$kind lacks $option"; done < options
    done
    head -c 3 man)sh");
  CHECK(run.out == ".TH");
  if (has_program("groff")) CHECK(shell(folder, "covkit generate man | groff -man -ww -z -Tutf8").err.empty());
}

TEST_CASE("generate: the shells complete commands, options and choices") {
  const testing::scratch_folder folder;
  if (has_program("bash")) {
    folder.write("try", R"sh(. ./script
      try() { COMP_WORDS=(covkit "$@"); COMP_CWORD=$#; _covkit; echo "${COMPREPLY[*]}"; }
      try rep; try profile s; try profile show --topn 1 --cou; try diff --max; try report --sort = m; try report --max-d)sh");
    CHECK(shell(folder, "covkit generate bash > script; bash try").out ==
          "report\nshow\n--counts\n--max-drop\nmissed\n\n");
  }
  if (has_program("fish")) {
    folder.write(
        "try",
        "source script; for line in rep 'profile s' 'diff --max' 'report --sort m'; complete -C \"covkit $line\"; end");
    CHECK(shell(folder, "covkit generate fish > script; HOME=$PWD fish -N try | cut -f1").out ==
          "report\nshow\n--max-drop\nmissed\n");
  }
  if (has_program("zsh")) CHECK(shell(folder, "covkit generate zsh | zsh -n").status == 0);
}

}  // namespace command_help_test
