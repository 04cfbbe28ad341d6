#include "arguments.hpp"

#include <algorithm>

#include <covkit/core/detail/text.hpp>

#include "console.hpp"

namespace cli {
namespace {

using covkit::detail::concat;

const option* find_option(const syntax& command, std::string_view name) {
  for (const option& known : command.options) {
    for (std::string_view names = known.names; !names.empty();) {
      if (covkit::detail::trim(covkit::detail::take_until(names, ',')) == name) return &known;
    }
  }
  return nullptr;
}

std::string help_text(const syntax& command) {
  const auto label = [](const option& known) {
    return concat(known.names, known.value.empty() ? "" : " ", known.value);
  };
  std::size_t width = 0;
  for (const option& known : command.options) width = std::max(width, label(known).size());
  std::string text = concat("Usage: covkit ", command.usage, "\n\n", command.about, "\n\nOptions:\n");
  for (const option& known : command.options) {
    text += concat("  ", label(known), std::string(width + 2 - label(known).size(), ' '), known.help, '\n');
  }
  return concat(text, "\nExample:\n  ", command.example, '\n');
}

/// Applies the option at given[at], and moves `at` past its value.
covkit::result<void> apply_option(const syntax& command, arguments given, std::size_t& at) {
  const std::string& word = given[at];
  std::string name = word.substr(0, word.find('='));
  std::optional<std::string> value;
  if (name != word) value = word.substr(name.size() + 1);
  const option* known = find_option(command, name);
  if (const option* letter = known ? nullptr : find_option(command, word.substr(0, 2));
      letter && !letter->value.empty()) {
    known = letter;
    name = word.substr(0, 2);
    value = word.substr(2);
  }
  if (known == nullptr) return misuse(command, "unknown option " + name);
  if (known->value.empty() && value) return misuse(command, name + " takes no value");
  if (!known->value.empty() && !value) {
    if (++at == given.size()) return misuse(command, concat(name, " needs a value, ", known->value));
    value = given[at];
  }
  const covkit::result<void> applied = known->apply(value.value_or(""));
  if (!applied) return covkit::error{covkit::error_code::argument, concat(name, ": ", to_string(applied.error()))};
  return {};
}

}  // namespace

covkit::result<std::optional<std::vector<std::string>>> parse(const syntax& command, arguments given) {
  std::vector<std::string> operands;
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
      COVKIT_TRY(apply_option(command, given, at));
    }
  }
  return operands;
}

covkit::error misuse(const syntax& command, const std::string& message) {
  const std::string_view name = command.usage.substr(0, command.usage.find_first_not_of("abcdefghijklmnopqrstuvwxyz "));
  return {covkit::error_code::argument, concat(message, "; see 'covkit ", name, "--help'")};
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
