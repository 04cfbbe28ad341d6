// covkit generate
#include "commands.hpp"
#include "completions.hpp"
#include "console.hpp"
#include "man_page.hpp"

namespace cli {

covkit::result<int> run_generate(arguments given) {
  const syntax command{"generate KIND",
                       "Prints the man page or a shell's completions. KIND is man, bash, zsh or fish.\n"
                       "An installed covkit has them already.",
                       "covkit generate bash > ~/.local/share/bash-completion/completions/covkit",
                       {}};
  COVKIT_ASSIGN(const auto kinds, parse(command, given));
  if (!kinds) return done;
  const std::pair<std::string_view, std::string (*)()> makers[] = {
      {"man", man_page}, {"bash", bash_completions}, {"zsh", zsh_completions}, {"fish", fish_completions}};
  for (const auto& maker : makers) {
    if (kinds->size() != 1 || kinds->front() != maker.first) continue;
    COVKIT_TRY(print(maker.second()));
    return done;
  }
  return misuse(command, "expected one of man, bash, zsh and fish");
}

}  // namespace cli
