#include "llvm_spellings.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <covkit/core/detail/text.hpp>
#include <covkit/core/version.hpp>
#include <covkit/io/text_file.hpp>

#include "commands.hpp"
#include "console.hpp"

namespace cli {
namespace {

using covkit::detail::concat;

#ifdef _WIN32
constexpr bool backslash_escapes = false;
#else
constexpr bool backslash_escapes = true;
#endif

covkit::result<std::vector<std::string>> split_response(std::string_view text, const std::string& path) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (quote == 0 && covkit::detail::is_blank(c)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (backslash_escapes && c == '\\' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) return covkit::error{covkit::error_code::malformed, concat("a ", quote, " is never closed"), {path}};
  return words;
}

/// Files that name each other would otherwise never end.
constexpr std::size_t most_response_files = 256;

covkit::result<void> add_expanded(arguments given, std::vector<std::string>& into, std::size_t& files) {
  for (const std::string& word : given) {
    if (word.size() < 2 || word.front() != '@') {
      into.push_back(word);
      continue;
    }
    const std::string path = word.substr(1);
    if (++files > most_response_files) {
      return covkit::error{covkit::error_code::argument,
                           concat("expected at most ", most_response_files, " response files; does one name itself?"),
                           {path}};
    }
    COVKIT_ASSIGN(const covkit::input_file file, covkit::open_text(path));
    COVKIT_ASSIGN(const std::vector<std::string> words,
                  split_response(covkit::detail::without_bom(file.bytes()), path));
    COVKIT_TRY(add_expanded(words, into, files));
  }
  return {};
}

}  // namespace

std::vector<std::string> without_llvm_spellings(const syntax& command, arguments given) {
  std::vector<std::string> words;
  std::string list_option;
  std::size_t at = 0;
  for (; at < given.size() && given[at] != "--"; ++at) {
    const std::string& word = given[at];
    std::string_view value = word;
    if (!covkit::detail::consume(value, "--") && !covkit::detail::consume(value, "-")) {
      words.push_back(list_option + word);
      continue;
    }
    const bool has_value = covkit::detail::contains(value, "=");
    const std::string_view name = covkit::detail::take_until(value, '=');
    const std::string spelling = concat(name.size() == 1 ? "-" : "--", name);
    const option* const known = find_option(command.options, spelling);
    if (known == nullptr) {
      words.push_back(word == "-help" ? "--help" : name.size() == 1 && !has_value ? spelling : word);
    } else if (known->value == llvm_file_list) {
      list_option = spelling + '=';
      if (has_value) words.push_back(concat(list_option, value));
    } else if (known->value.empty() && (!has_value || value == "true" || value == "1")) {
      words.push_back(spelling);
    } else if (known->value.empty() && (value == "false" || value == "0")) {
      continue;
    } else if (has_value || known->value == llvm_boolean) {
      words.push_back(concat(spelling, '=', has_value ? value : "true"));
    } else {
      words.push_back(at + 1 < given.size() ? concat(spelling, '=', given[++at]) : spelling);
    }
  }
  const arguments rest = given.subspan(at);
  words.insert(words.end(), rest.begin(), rest.end());
  return words;
}

covkit::result<std::vector<std::string>> expand_response_files(arguments given) {
  std::vector<std::string> words;
  std::size_t files = 0;
  COVKIT_TRY(add_expanded(given, words, files));
  return words;
}

bool asks_for_version(arguments given) {
  return std::any_of(given.begin(), std::find(given.begin(), given.end(), "--"),
                     [](const std::string& word) { return word == "--version" || word == "-version"; });
}

covkit::result<int> print_llvm_version(std::string_view suffix) {
  // Scripts cut the first number out of this text, and compare it with their compiler's.
  const auto release = covkit::detail::consume(suffix, "-") ? covkit::detail::parse_number(suffix) : std::nullopt;
  COVKIT_TRY(print(concat("LLVM version ", release.value_or(22), ".1.0\n  This is covkit ", covkit::version,
                          ", which takes that command line.\n")));
  return done;
}

}  // namespace cli
