#include "getopt.hpp"

#include <utility>

#include <covkit/core/detail/text.hpp>

namespace cli::lcov {
namespace {

using covkit::detail::concat;

covkit::error wrong_word(const std::string& message) { return {covkit::error_code::argument, message}; }

/// By a whole name or else a unique prefix, in either case. A prefix that 1.16 takes keeps its meaning, so the
/// tables are tried in turn.
covkit::result<given_option> match_option(std::span<const option_table> tables, const std::string& word) {
  std::string name = word.substr(word.starts_with("--") ? 2 : 1);
  for (char& c : name) c = covkit::detail::is_letter(c) ? static_cast<char>(c | 0x20) : c;
  std::vector<given_option> candidates;
  for (const option_table& table : tables) {
    const bool first_to_fit = candidates.empty();
    for (const option& known : table) {
      for (const std::string_view spelling : spellings(known)) {
        if (spelling == name) return given_option{&known, std::string(spelling), {}};
        if (first_to_fit && spelling.starts_with(name)) candidates.push_back({&known, std::string(spelling), {}});
      }
    }
  }
  if (candidates.empty()) return wrong_word("unknown option " + word);
  std::string names;
  bool unique = true;
  for (const given_option& each : candidates) {
    names += concat(names.empty() ? "--" : ", --", each.name);
    unique &= each.name.starts_with(candidates[0].name) && each.known->value == candidates[0].known->value;
  }
  if (!unique) return wrong_word(concat(word, " could be any of ", names));
  return candidates[0];
}

bool looks_like_option(const std::string& word) { return word.size() > 1 && word.front() == '-'; }

/// Reads the option at given[at], and moves `at` past its value.
covkit::result<given_option> take_option(std::span<const option_table> tables, arguments given, std::size_t& at) {
  std::string word = given[at];
  if (word.starts_with("-j") && covkit::detail::parse_number(word.substr(2)))
    word = covkit::detail::concat("-j=", word.substr(2));
  const std::size_t equals = word.find('=');
  COVKIT_ASSIGN(given_option found, match_option(tables, word.substr(0, equals)));
  const std::string_view label = found.known->value;
  const bool more = at + 1 < given.size();
  if (equals != std::string::npos) {
    if (label.empty()) return wrong_word(word.substr(0, equals) + " takes no value");
    found.value = word.substr(equals + 1);
  } else if (label == "[N]") {
    if (more && covkit::detail::parse_number(given[at + 1])) found.value = given[++at];
  } else if (label.starts_with('[')) {
    if (more && !looks_like_option(given[at + 1])) found.value = given[++at];
  } else if (!label.empty()) {
    if (!more) return wrong_word(concat(word, " needs a value, ", label));
    found.value = given[++at];
  }
  return found;
}

}  // namespace

covkit::result<std::vector<given_option>> take_options(std::span<const option_table> tables, arguments given,
                                                       std::vector<std::string>& operands) {
  std::vector<given_option> options;
  bool options_ended = false;
  for (std::size_t at = 0; at < given.size(); ++at) {
    if (options_ended || !looks_like_option(given[at])) {
      operands.push_back(given[at]);
    } else if (given[at] == "--") {
      options_ended = true;
    } else {
      COVKIT_ASSIGN(given_option found, take_option(tables, given, at));
      options.push_back(std::move(found));
    }
  }
  return options;
}

std::vector<std::string_view> spellings(const option& known) {
  std::vector<std::string_view> names = spellings_of(known);
  for (std::string_view& name : names) name.remove_prefix(name.find_first_not_of('-'));
  return names;
}

}  // namespace cli::lcov
