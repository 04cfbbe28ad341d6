#include "man_page.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include <covkit/core/detail/text.hpp>
#include <covkit/core/version.hpp>

#include "commands.hpp"
#include "help.hpp"

namespace cli {
namespace {

using covkit::detail::concat;

/// Text that roff prints as it is, so that options and quotes can be copied from the page.
std::string roff(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (c == '.' && (out.empty() || out.back() == '\n')) out += "\\&";
    switch (c) {
      case '\\': out += "\\e"; break;
      case '-': out += "\\-"; break;
      case '\'': out += "\\(aq"; break;
      case '~': out += "\\(ti"; break;
      default: out += c;
    }
  }
  return out;
}

std::string roff_entry(const option& known) {
  const std::string value = known.value.empty() ? "" : concat(" \\fI", roff(known.value), "\\fR");
  return concat(".TP\n\\fB", roff(known.names), "\\fR", value, '\n', roff(known.help), '\n');
}

bool is_in(const syntax& table, const option& known) {
  return std::any_of(table.options.begin(), table.options.end(),
                     [&](const option& each) { return each.names == known.names && each.help == known.help; });
}

/// The options that a command has in common with `shared` are only named.
std::string roff_command(const syntax& table, const syntax& shared) {
  std::string text = concat(".SS covkit ", roff(table.usage), '\n', roff(table.about), '\n');
  std::string common;
  std::size_t common_count = 0;
  for (const option& known : table.options) {
    if (!is_in(shared, known)) {
      text += roff_entry(known);
      continue;
    }
    common += concat(common.empty() ? "" : ", ", spellings_of(known).back());
    ++common_count;
  }
  if (common_count == shared.options.size()) {
    text += ".PP\nIt takes all the shared options.\n";
  } else if (common_count != 0) {
    text += concat(".PP\nOf the shared options it takes ", roff(common), ".\n");
  }
  return concat(text, ".PP\n.EX\n", roff(table.example), "\n.EE\n");
}

}  // namespace

std::string man_page() {
  const std::vector<syntax> tables = all_tables();
  const syntax& shared = tables.front();
  std::string text = concat(R"(.TH COVKIT 1 "" "covkit )", covkit::version, R"(" "User Commands"
.nh
.ad l
.SH NAME
covkit \- merge, filter, compare and report coverage data
.SH SYNOPSIS
\fBcovkit\fR \fICOMMAND\fR [\fIARGUMENT\fR...]
.SH DESCRIPTION
covkit reads what compilers and coverage tools write, and needs none of them installed.
Messages go to standard error.
An output file appears whole or not at all.
.SH COMMANDS
)");
  for (const syntax& table : tables) text += roff_command(table, shared);
  for (const command_entry& front : front_commands()) {
    text += concat(".SS covkit ", roff(front.name), " ARGUMENT...\nTakes ", roff(front.summary), "; see \\fBcovkit ",
                   roff(front.name), " \\-\\-help\\fR.\n");
  }
  text += ".SH SHARED OPTIONS\n";
  for (const option_group& group : groups_of(shared)) {
    text += concat(".SS ", roff(group.heading), '\n');
    for (const option* known : group.options) text += roff_entry(*known);
  }
  return text + R"(.SH FILES
.TP
.I covkit.cfg
The settings, which are looked for from the current folder up to the top of the repository.
Each line is a long option, as in \fBfail\-under = 80\fR.
The command line overrides a single value and adds to a list.
A line \fB[component NAME]\fR starts a set of files with its own include, exclude and gates.
.SH EXIT STATUS
0 when done, 1 if a gate failed, 2 after any error.
)";
}

}  // namespace cli
