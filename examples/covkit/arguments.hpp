// A command line described as a table, from which both parsing and --help come.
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
  /// What its value is called. Empty for a flag.
  std::string_view value;
  std::string_view help;
  setter apply;
};

struct syntax {
  /// "merge INPUT... [OPTION...]"
  std::string_view usage;
  std::string_view about;
  std::string_view example;
  std::vector<option> options;
};

/// The arguments that are no options, or nothing if --help was given and has been answered.
/// Takes "--name value", "--name=value", "-o value", "-j4" and "--".
covkit::result<std::optional<std::vector<std::string>>> parse(const syntax& command, arguments given);

/// An error that points to the command's help.
covkit::error misuse(const syntax& command, const std::string& message);

setter set_flag(bool& flag, bool value = true);
setter set_text(std::string& text);
setter set_number(std::size_t& number);
setter append_to(std::vector<std::string>& list);

/// --set-limit NAME=N
option limit_option(covkit::limits& limits);

}  // namespace cli
