// Matches a command line as Perl's Getopt::Long does, for lcov, geninfo and genhtml.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "../arguments.hpp"

namespace cli::lcov {

/// A value whose label is in brackets may be left out. Options with no help are left out of --help.
using option_table = std::vector<option>;

/// Applies none of the options, and names each without its dashes. The other words are added to `operands`.
covkit::result<std::vector<given_option>> take_options(std::span<const option_table> tables, arguments given,
                                                       std::vector<std::string>& operands);

/// The spellings in an option's `names`, without their dashes.
std::vector<std::string_view> spellings(const option& known);

}  // namespace cli::lcov
