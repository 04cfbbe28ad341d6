// From a command line and the configuration to a request.
#include "request.hpp"

#include <covkit/core/detail/text.hpp>
#include <covkit/core/version.hpp>

#include "../console.hpp"

namespace cli::lcov {
namespace {

using covkit::detail::concat;

std::vector<std::string> values_of(const std::vector<given_option>& options, std::string_view names) {
  std::vector<std::string> values;
  for (const given_option& each : options) {
    if (each.known->names == names) values.push_back(each.value);
  }
  return values;
}

covkit::result<void> print_tool_help(const tool& program) {
  syntax command = program.help;
  for (const option_table& table : program.tables) {
    for (const option& known : table) {
      if (!known.help.empty()) command.options.push_back(known);
    }
  }
  COVKIT_TRY(parse(command, std::vector<std::string>{"--help"}));
  return {};
}

/// Scripts cut the version out of this line to choose their options, so covkit's own is only for a person.
covkit::result<void> print_tool_version(const tool& program, bool as_lcov2) {
  COVKIT_TRY(print(concat(program.name, ": LCOV version ", as_lcov2 ? "2.5-0" : "1.16", '\n')));
  if (terminal_width(stderr)) say(concat("this is covkit ", covkit::version, ", which takes that command line"));
  return {};
}

}  // namespace

covkit::error bad_call(std::string_view program, const std::string& message) {
  return {covkit::error_code::argument, concat(message, "; see 'covkit ", program, " --help'")};
}

setter set_threshold(std::optional<covkit::threshold>& least) {
  return [&least](const std::string& percent) -> covkit::result<void> {
    COVKIT_ASSIGN(least, covkit::threshold::parse(percent));
    return {};
  };
}

setter set_ignored_errors(request& call) {
  return [&call](const std::string& classes) -> covkit::result<void> {
    for (std::string_view rest = classes; !rest.empty();) {
      const std::string_view name = covkit::detail::trim(covkit::detail::take_until(rest, ','));
      call.capture.keep_going |= name == "gcov" || name == "graph";
      call.keep_going |= name == "corrupt";
      call.ignores_unused |= name == "unused";
    }
    return {};
  };
}

covkit::result<void> refuse(const std::string& /*value*/) {
  return covkit::error{covkit::error_code::unsupported, "not supported, and ignoring it would change the result"};
}

covkit::result<void> nothing_to_do(const std::string& /*value*/) { return {}; }

covkit::result<void> read_request(const tool& program, arguments given, request& call) {
  const covkit::result<std::vector<given_option>> options = take_options(program.tables, given, call.operands);
  if (!options) return bad_call(program.name, options.error().message);
  if (!values_of(*options, "-h, -?, --help").empty()) {
    call.what = operation::help;
    return print_tool_help(program);
  }
  const covkit::result<void> configured =
      configure(call, program.keys, values_of(*options, "--config-file"), values_of(*options, "--rc"));
  // In 2.x, -v is --verbose.
  if (!values_of(*options, "--version").empty() || (!call.as_lcov2 && !values_of(*options, "-v").empty())) {
    if (values_of(*options, "--version").empty() && given.size() > 1) {
      return bad_call(program.name,
                      concat("-v is --version in 1.16, and would do nothing else; for 2.x's -v set ", lcov2_switch));
    }
    call.what = operation::version;
    return print_tool_version(program, call.as_lcov2);
  }
  COVKIT_TRY(configured);
  for (const given_option& each : *options) {
    const covkit::result<void> applied = each.known->apply(each.value);
    if (applied) continue;
    return covkit::error{applied.error().code,
                         concat(each.name.size() == 1 ? "-" : "--", each.name, ": ", applied.error().message)};
  }
  return check_filters(call.filters);
}

}  // namespace cli::lcov
