// A command line described as a table. Parsing, covkit.cfg, --help, the man page and the completions all come from it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/limits.hpp>
#include <covkit/core/result.hpp>

namespace cli {

using arguments = std::span<const std::string>;
using setter = std::function<covkit::result<void>(const std::string& value)>;

struct option {
  /// Its spellings, such as "-o, --output".
  std::string_view names;
  /// What its value is called. Empty for a flag. FILE, DIR and INPUT are paths, PATTERN is a pattern of source paths,
  /// and "a|b" is a choice: completions and covkit.cfg go by these names.
  std::string_view value;
  std::string_view help;
  setter apply;
  /// Its heading in --help.
  std::string_view group = "Options";
  /// Another option, without which it means nothing.
  std::string_view needs = {};
};

struct syntax {
  /// "merge INPUT... [OPTION...]"
  std::string_view usage;
  std::string_view about;
  std::string_view example;
  std::vector<option> options;
  /// Starts a component of covkit.cfg, and gives the options of its section. Without it, sections are passed over.
  std::function<std::vector<option>(const std::string& name)> add_component = {};
  /// Options that do not take the keys of their name in covkit.cfg, which mean something else there.
  std::vector<std::string_view> not_settings = {};
};

/// An option as it was given.
struct given_option {
  const option* known = nullptr;
  std::string name;
  std::string value;
};

std::vector<option> in_group(std::string_view heading, std::vector<option> options);

/// "-o" and "--output"
std::vector<std::string_view> spellings_of(const option& known);
const option* find_option(const std::vector<option>& options, std::string_view name);
/// "profile merge"
std::string_view name_of(const syntax& command);

/// The arguments that are no options, or nothing if --help was given and has been answered.
/// Takes "--name value", "--name=value", "-o value", "-j4" and "--". A command that has settings_options() gets the
/// values of covkit.cfg first, so that the command line overrides a single value and adds to a list.
covkit::result<std::optional<std::vector<std::string>>> parse(const syntax& command, arguments given);

/// The table that `run` would parse with, less its setters. Nothing else of the command runs.
syntax table_of(const std::function<covkit::result<int>()>& run);

/// An error that points to the command's help.
covkit::error misuse(const syntax& command, const std::string& message);

setter set_flag(bool& flag, bool value = true);
setter set_text(std::string& text);
setter set_number(std::size_t& number);
setter append_to(std::vector<std::string>& list);

/// --set-limit NAME=N
option limit_option(covkit::limits& limits);

}  // namespace cli
