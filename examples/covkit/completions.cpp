#include "completions.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include <covkit/core/detail/text.hpp>
#include <covkit/save/outputs.hpp>

#include "commands.hpp"

namespace cli {
namespace {

using covkit::detail::concat;
using covkit::detail::contains;

bool takes_path(const option& known) { return known.value == "FILE" || known.value == "DIR" || known.value == "INPUT"; }

/// The values of an option that has a fixed set of them, with blanks between.
std::string choices_of(const option& known) {
  std::string words(contains(known.value, "|") ? known.value : "");
  std::replace(words.begin(), words.end(), '|', ' ');
  if (known.names != "--format" || known.group != "Output") return words;
  for (const covkit::output_format& format : covkit::built_in_outputs())
    words += (words.empty() ? "" : " ") + format.name;
  return words;
}

std::string joined(const std::vector<std::string_view>& words, std::string_view separator) {
  std::string text;
  for (const std::string_view word : words) text += concat(text.empty() ? "" : separator, word);
  return text;
}

std::string with_backslashes(std::string_view text, std::string_view before) {
  std::string out;
  for (const char c : text) out += concat(contains(before, {&c, 1}) ? "\\" : "", c);
  return out;
}

std::string sh_quoted(std::string_view text) {
  std::string out = "'";
  for (const char c : text) out += c == '\'' ? "'\\''" : std::string(1, c);
  return out + '\'';
}

std::string fish_quoted(std::string_view text) { return concat('\'', with_backslashes(text, "\\'"), '\''); }

/// A pattern of `case` for the first two words of a command line, with a blank between them.
std::string case_of(const syntax& table) {
  const std::string_view name = name_of(table);
  return contains(name, " ") ? sh_quoted(name) : sh_quoted(concat(name, ' ')) + '*';
}

std::string bash_case(const syntax& table) {
  std::string text = concat("    ", case_of(table), ")\n      case $previous in\n");
  std::string names = "--help";
  for (const option& known : table.options) {
    names += ' ' + joined(spellings_of(known), " ");
    if (known.value.empty()) continue;
    const std::string choices = choices_of(known);
    const std::string action = !choices.empty()    ? "words=" + sh_quoted(choices)
                               : takes_path(known) ? "return"
                                                   : "compopt +o default 2>/dev/null; return";
    text += concat("        ", joined(spellings_of(known), " | "), ") ", action, " ;;\n");
  }
  return concat(text, "        *) [[ $current == -* ]] && words=", sh_quoted(names), " ;;\n      esac ;;\n");
}

std::string zsh_case(const syntax& table) {
  const std::string_view skip =
      contains(name_of(table), " ") ? "shift 2 words; ((CURRENT -= 2))" : "shift words; ((CURRENT--))";
  std::string text =
      concat("  ", case_of(table), ")\n    ", skip, "\n    _arguments -S '--help[list the options]' \\\n");
  for (const option& known : table.options) {
    const std::string choices = choices_of(known);
    const std::string action = !choices.empty()       ? concat('(', choices, ')')
                               : known.value == "DIR" ? "_files -/"
                               : takes_path(known)    ? "_files"
                                                      : " ";
    const std::string value = known.value.empty() ? "" : concat(':', with_backslashes(known.value, ":"), ':', action);
    for (const std::string_view name : spellings_of(known)) {
      const std::string_view joint = known.value.empty() ? "" : name.starts_with("--") ? "=" : "+";
      text +=
          concat("      ", sh_quoted(concat('*', name, joint, '[', with_backslashes(known.help, "\\[]:"), ']', value)),
                 " \\\n");
    }
  }
  return text + "      '*:file:_files' ;;\n";
}

std::string fish_lines(const syntax& table) {
  std::string text;
  for (const option& known : table.options) {
    text += concat("complete -c covkit -n '__covkit_in ", name_of(table), '\'');
    for (const std::string_view name : spellings_of(known)) {
      text += name.starts_with("--") ? concat(" -l ", name.substr(2)) : concat(" -s ", name.substr(1));
    }
    if (!known.value.empty()) text += takes_path(known) ? " -r" : " -x";
    if (const std::string choices = choices_of(known); !choices.empty()) text += " -a " + fish_quoted(choices);
    text += concat(" -d ", fish_quoted(known.help), '\n');
  }
  return text;
}

}  // namespace

std::string bash_completions() {
  std::string names = "--help --version";
  std::string parts;
  for (const command_entry& each : all_commands()) {
    names += concat(' ', each.name);
    if (each.parts.empty()) continue;
    parts += concat("    ", sh_quoted(concat(each.name, ' ')),
                    "*) ((COMP_CWORD == 2)) && words=", sh_quoted(each.parts), " ;;\n");
  }
  std::string text = R"sh(# shellcheck shell=bash
_covkit() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words='' word
  # bash makes three words of --name=value.
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $current == = ]] && current=''
  COMPREPLY=()
  ((COMP_CWORD > 1)) && case "${COMP_WORDS[1]} ${COMP_WORDS[2]}" in
)sh";
  for (const syntax& table : all_tables()) text += bash_case(table);
  return concat(text, parts, "  esac\n  ((COMP_CWORD == 1)) && words=", sh_quoted(names), R"sh(
  for word in $words; do
    [[ $word == "$current"* ]] && COMPREPLY+=("$word")
  done
  return 0
}
complete -o default -F _covkit covkit
)sh");
}

std::string zsh_completions() {
  std::string text = "#compdef covkit\nif ((CURRENT == 2)); then\n  local -a names=(\n";
  std::string parts;
  for (const command_entry& each : all_commands()) {
    text += concat("    ", sh_quoted(concat(each.name, ':', each.summary)), '\n');
    if (!each.parts.empty())
      parts += concat("  ", sh_quoted(concat(each.name, ' ')), "*) compadd ", each.parts, " ;;\n");
  }
  text += "  )\n  _describe command names\n  return\nfi\ncase \"$words[2] $words[3]\" in\n";
  for (const syntax& table : all_tables()) text += zsh_case(table);
  return concat(text, parts, "  *) _files ;;\nesac\n");
}

std::string fish_completions() {
  std::string text = R"sh(function __covkit_in
    set -l words (commandline -opc)
    string match -q -- "$argv *" "$words[2..-1] "
end
)sh";
  for (const command_entry& each : all_commands()) {
    text += concat("complete -c covkit -f -n __fish_use_subcommand -a ", each.name, " -d ", fish_quoted(each.summary),
                   '\n');
    if (each.parts.empty()) continue;
    text += concat("complete -c covkit -f -n '__covkit_in ", each.name, "; and not __fish_seen_subcommand_from ",
                   each.parts, "' -a '", each.parts, "'\n");
  }
  for (const syntax& table : all_tables()) text += fish_lines(table);
  return text;
}

}  // namespace cli
