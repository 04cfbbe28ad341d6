#include "arguments.hpp"

#include <algorithm>
#include <utility>

#include <covkit/core/detail/text.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "help.hpp"
#include "settings.hpp"

namespace cli {
namespace {

using covkit::detail::concat;

/// Set while table_of() runs. A command builds its table around its own variables, so only parse() gets to see it.
syntax* wanted_table = nullptr;

covkit::error unknown_option(const syntax& command, const std::string& name) {
  for (const syntax& other : all_tables()) {
    if (name.starts_with("--") && find_option(other.options, name) != nullptr) {
      return misuse(command, concat("unknown option ", name, ", which belongs to 'covkit ", name_of(other), '\''));
    }
  }
  return misuse(command, concat("unknown option ", name, suggestion(name, long_names(command.options))));
}

/// Reads the option at given[at], and moves `at` past its value.
covkit::result<given_option> read_option(const syntax& command, arguments given, std::size_t& at) {
  const std::string& word = given[at];
  std::string name = word.substr(0, word.find('='));
  std::optional<std::string> value;
  if (name != word) value = word.substr(name.size() + 1);
  const option* known = find_option(command.options, name);
  if (const option* letter = known ? nullptr : find_option(command.options, word.substr(0, 2));
      letter && !letter->value.empty()) {
    known = letter;
    name = word.substr(0, 2);
    value = word.substr(2);
  }
  if (known == nullptr) return unknown_option(command, name);
  if (known->value.empty() && value) return misuse(command, name + " takes no value");
  if (!known->value.empty() && !value) {
    if (++at == given.size()) return misuse(command, concat(name, " needs a value, ", known->value));
    value = given[at];
  }
  return given_option{known, name, value.value_or("")};
}

covkit::result<void> apply_options(const syntax& command, const std::vector<given_option>& options) {
  COVKIT_ASSIGN(std::vector<const option*> present, apply_settings(command, options));
  for (const given_option& each : options) {
    if (each.name == "--config" || each.name == "--no-config") continue;
    const covkit::result<void> applied = each.known->apply(each.value);
    if (!applied)
      return covkit::error{covkit::error_code::argument, concat(each.name, ": ", to_string(applied.error()))};
    present.push_back(each.known);
  }
  for (const given_option& each : options) {
    const option* const needed = find_option(command.options, each.known->needs);
    if (needed != nullptr && std::find(present.begin(), present.end(), needed) == present.end()) {
      return misuse(command, concat(each.name, " needs ", each.known->needs));
    }
  }
  return {};
}

}  // namespace

std::vector<option> in_group(std::string_view heading, std::vector<option> options) {
  for (option& each : options) each.group = heading;
  return options;
}

std::vector<std::string_view> spellings_of(const option& known) {
  std::vector<std::string_view> all;
  for (std::string_view names = known.names; !names.empty();) {
    all.push_back(covkit::detail::trim(covkit::detail::take_until(names, ',')));
  }
  return all;
}

const option* find_option(const std::vector<option>& options, std::string_view name) {
  for (const option& known : options) {
    for (const std::string_view each : spellings_of(known)) {
      if (each == name) return &known;
    }
  }
  return nullptr;
}

std::string_view name_of(const syntax& command) {
  return covkit::detail::trim(command.usage.substr(0, command.usage.find_first_not_of("abcdefghijklmnopqrstuvwxyz- ")));
}

covkit::result<std::optional<std::vector<std::string>>> parse(const syntax& command, arguments given) {
  if (wanted_table != nullptr) {
    *wanted_table = {command.usage, command.about, command.example, command.options};
    for (option& each : wanted_table->options) each.apply = {};
    return std::nullopt;
  }
  std::vector<std::string> operands;
  std::vector<given_option> options;
  bool options_ended = false;
  for (std::size_t at = 0; at < given.size(); ++at) {
    const std::string& word = given[at];
    if (options_ended || word.size() < 2 || word.front() != '-') {
      operands.push_back(word);
    } else if (word == "--") {
      options_ended = true;
    } else if (word == "--help" || word == "-h") {
      COVKIT_TRY(print(help_text(command)));
      return std::nullopt;
    } else {
      COVKIT_ASSIGN(given_option read, read_option(command, given, at));
      options.push_back(std::move(read));
    }
  }
  COVKIT_TRY(apply_options(command, options));
  return operands;
}

syntax table_of(const std::function<covkit::result<int>()>& run) {
  syntax table;
  wanted_table = &table;
  static_cast<void>(run());
  wanted_table = nullptr;
  return table;
}

covkit::error misuse(const syntax& command, const std::string& message) {
  return {covkit::error_code::argument, concat(message, "; see 'covkit ", name_of(command), " --help'")};
}

setter set_flag(bool& flag, bool value) {
  return [&flag, value](const std::string&) -> covkit::result<void> {
    flag = value;
    return {};
  };
}

setter set_text(std::string& text) {
  return [&text](const std::string& value) -> covkit::result<void> {
    text = value;
    return {};
  };
}

setter set_number(std::size_t& number) {
  return [&number](const std::string& value) -> covkit::result<void> {
    const auto parsed = covkit::detail::parse_number<std::size_t>(value);
    if (!parsed)
      return covkit::error{covkit::error_code::argument, "expected a number, found " + covkit::detail::excerpt(value)};
    number = *parsed;
    return {};
  };
}

setter append_to(std::vector<std::string>& list) {
  return [&list](const std::string& value) -> covkit::result<void> {
    list.push_back(value);
    return {};
  };
}

option limit_option(covkit::limits& limits) {
  return {"--set-limit", "NAME=N", "raise or lower a limit that a message names",
          [&limits](const std::string& setting) -> covkit::result<void> {
            const std::pair<std::string_view, std::uint64_t&> fields[] = {{"inflated_bytes", limits.inflated_bytes},
                                                                          {"inflation_ratio", limits.inflation_ratio},
                                                                          {"nesting", limits.nesting},
                                                                          {"declared_items", limits.declared_items},
                                                                          {"graph_steps", limits.graph_steps}};
            std::string_view rest = setting;
            const std::string_view name = covkit::detail::take_until(rest, '=');
            const auto value = covkit::detail::parse_number(rest);
            std::string names;
            for (const auto& field : fields) {
              if (value && field.first == name) {
                field.second = *value;
                return {};
              }
              names += concat(field.first, "=N, ");
            }
            return covkit::error{covkit::error_code::argument,
                                 concat("expected one of ", names, "found ", covkit::detail::excerpt(setting))};
          }};
}

}  // namespace cli
