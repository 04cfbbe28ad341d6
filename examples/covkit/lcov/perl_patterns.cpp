#include "perl_patterns.hpp"

#include <algorithm>
#include <optional>
#include <regex>
#include <utility>

#include <covkit/core/detail/text.hpp>

namespace cli::lcov {
namespace {

using covkit::detail::concat;
using covkit::detail::consume;
using covkit::detail::contains;
using covkit::detail::is_digit;
using covkit::detail::is_letter;

/// libstdc++ recurses for each byte that it matches, so where it backtracks a longer text is searched only this far.
constexpr std::size_t longest_subject = 4096;
/// It also recurses for each byte of a pattern that it compiles.
constexpr std::size_t longest_pattern = 4096;

covkit::error bad_pattern(std::string_view whole, std::string_view cause) {
  return {covkit::error_code::argument, concat(covkit::detail::excerpt(whole), ": ", cause)};
}

char take_byte(std::string_view& text) { return std::exchange(text, text.substr(1)).front(); }

std::string quoted_literal(std::string_view text) {
  std::string pattern;
  for (const char c : text) pattern += contains("^$\\.*+?()[]{}|", {&c, 1}) ? std::string{'\\', c} : std::string{c};
  return pattern;
}

/// Escapes that ECMAScript lacks are translated or refused, as std::regex may take them for plain letters.
covkit::result<std::string> to_ecmascript(std::string_view perl) {
  std::string pattern;
  for (std::string_view rest = perl; !rest.empty();) {
    if (consume(rest, "\\Q")) {
      const std::size_t end = std::min(rest.find("\\E"), rest.size());
      pattern += quoted_literal(rest.substr(0, end));
      rest.remove_prefix(std::min(end + 2, rest.size()));
    } else if (consume(rest, "\\A")) {
      pattern += '^';
    } else if (consume(rest, "\\z") || consume(rest, "\\Z")) {
      pattern += '$';
    } else if (rest.size() > 1 && consume(rest, "\\")) {
      const char c = take_byte(rest);
      if (is_letter(c) && !contains("bBdDsSwWfnrtx", {&c, 1}))
        return bad_pattern(perl, concat('\\', c, " is not supported"));
      pattern += is_letter(c) || is_digit(c) ? std::string{'\\', c} : quoted_literal({&c, 1});
      if (c == '-') pattern.replace(pattern.size() - 1, 1, "\\x2d");  // Also within brackets.
    } else if (rest.size() > 1 && rest[0] == '$' && (is_letter(rest[1]) || rest[1] == '{')) {
      return bad_pattern(perl, "Perl variables are not supported; let the shell expand them");
    } else {
      pattern += take_byte(rest);
    }
  }
  return pattern;
}

covkit::result<std::regex> compile_regex(std::string_view perl, bool any_case = false) {
  if (perl.size() > longest_pattern) {
    return bad_pattern(perl, concat("expected a regular expression of at most ", longest_pattern, " bytes"));
  }
  COVKIT_ASSIGN(const std::string pattern, to_ecmascript(perl));
  const auto syntax = any_case ? std::regex::ECMAScript | std::regex::icase : std::regex::ECMAScript;
  // std::regex can only throw, so the build turns exceptions on for this one file.
  try {
    return std::regex(pattern, syntax);
  } catch (const std::regex_error& cause) {
    return bad_pattern(perl, concat("expected a regular expression in ECMAScript's syntax: ", cause.what()));
  }
}

std::regex_constants::match_flag_type flags_for(std::string_view subject) {
  return subject.size() > longest_subject ? std::regex_constants::match_not_eol : std::regex_constants::match_default;
}

/// A search that reads its text once and never backtracks, so that no length of line can exhaust the stack or the
/// clock. Only libstdc++ has one, and not for back references.
matcher in_linear_time([[maybe_unused]] const std::string& pattern) {
#ifdef __GLIBCXX__
  for (std::size_t at = 0; (at = pattern.find('\\', at)) != std::string::npos; at += 2) {
    if (is_digit(pattern[at + 1])) return {};
  }
  // std::regex_search would start again at each byte, so the pattern itself skips to the match.
  const bool is_anchored = pattern.starts_with('^') && !contains(pattern, "|");
  std::regex whole(is_anchored ? pattern : concat("[^]*(?:", pattern, ')'),
                   std::regex::ECMAScript | std::regex::nosubs | std::regex_constants::__polynomial);
  return [whole = std::move(whole)](std::string_view text) {
    return std::regex_search(text.begin(), text.end(), whole, std::regex_constants::match_continuous);
  };
#else
  return {};
#endif
}

matcher by_backtracking(std::regex pattern) {
  return [pattern = std::move(pattern)](std::string_view text) {
    const std::string head(text.substr(0, longest_subject));
    try {
      return std::regex_search(head, pattern, flags_for(text));
    } catch (const std::regex_error&) {
      return false;  // Other libraries give up on a search that takes too many steps.
    }
  };
}

/// The longest run of letters, digits and underscores that every match must hold. It may be empty.
std::string required_word(std::string_view pattern) {
  std::string best;
  std::string run;
  std::size_t depth = 0;
  for (std::string_view rest = pattern; !rest.empty();) {
    const char c = take_byte(rest);
    const bool is_optional = !rest.empty() && contains("?*{", rest.substr(0, 1));
    if (depth == 0 && (is_letter(c) || is_digit(c) || c == '_') && !is_optional) {
      run += c;
      if (run.size() > best.size()) best = run;
      continue;
    }
    run.clear();
    if (c == '|' && depth == 0) return {};
    // What follows these is not read as it stands.
    if (c == '[' || c == '{' || (c == '\\' && (rest.starts_with('x') || (!rest.empty() && is_digit(rest[0]))))) {
      return contains(rest, "|") ? "" : best;
    }
    if (c == '\\' && !rest.empty()) take_byte(rest);
    if (c == '(') ++depth;
    if (c == ')') --depth;
  }
  return best;
}

/// `format` is as std::regex_replace takes it.
rewriter replacing(std::regex pattern, std::string format, bool every_match) {
  return [pattern = std::move(pattern), format = std::move(format), every_match](std::string_view text) {
    const std::string head(text.substr(0, longest_subject));
    const auto flags = every_match ? flags_for(text) : flags_for(text) | std::regex_constants::format_first_only;
    return concat(std::regex_replace(head, pattern, format, flags), text.substr(head.size()));
  };
}

covkit::result<std::string> to_format(std::string_view perl) {
  std::string format;
  for (std::string_view rest = perl; !rest.empty();) {
    const char mark = take_byte(rest);
    if (rest.empty() || (mark != '$' && mark != '\\')) {
      format += mark == '$' ? "$$" : std::string{mark};
      continue;
    }
    const bool braced = mark == '$' && rest.size() > 2 && rest[0] == '{' && is_digit(rest[1]) && rest[2] == '}';
    const char c = braced ? std::exchange(rest, rest.substr(3))[1] : take_byte(rest);
    if (is_digit(c)) {
      format += concat("$0", c);  // With two digits, a digit that follows is not taken for part of the number.
    } else if (mark == '$' && c == '&') {
      format += "$&";
    } else if (mark == '\\' && !is_letter(c)) {
      format += c == '$' ? "$$" : std::string{c};
    } else {
      return bad_pattern(perl, concat(mark, c, " is not supported in a replacement"));
    }
  }
  return format;
}

/// The text up to the delimiter that closes `open`. Brackets close with their twins, and nest.
std::optional<std::string_view> take_delimited(std::string_view& rest, char open) {
  const std::size_t bracket = std::string_view("([{<").find(open);
  const char close = bracket == std::string_view::npos ? open : ")]}>"[bracket];
  for (std::size_t at = 0, depth = 1; at < rest.size(); ++at) {
    if (rest[at] == '\\') {
      ++at;
    } else if (rest[at] == close) {
      if (--depth == 0) return std::exchange(rest, rest.substr(at + 1)).substr(0, at);
    } else if (rest[at] == open) {
      ++depth;
    }
  }
  return std::nullopt;
}

}  // namespace

covkit::result<matcher> compile_search(std::string_view pattern) {
  // Most patterns are a list of plain words, which need no slow std::regex over every source line.
  if (pattern.find_first_of("^$\\.*+?()[]{}") == std::string_view::npos) {
    return [words = std::string(pattern)](std::string_view text) {
      for (std::string_view rest = words; !rest.empty();) {
        if (contains(text, covkit::detail::take_until(rest, '|'))) return true;
      }
      return false;
    };
  }
  COVKIT_ASSIGN(std::regex compiled, compile_regex(pattern));
  COVKIT_ASSIGN(const std::string plain, to_ecmascript(pattern));
  matcher search = in_linear_time(plain);
  if (!search) search = by_backtracking(std::move(compiled));
  return [word = required_word(plain), search = std::move(search)](std::string_view text) {
    return contains(text, word) && search(text);
  };
}

covkit::result<rewriter> compile_substitution(std::string_view expression) {
  const covkit::error malformed =
      bad_pattern(expression, "expected s#PATTERN#REPLACEMENT#, and at most the flags g and i");
  std::string_view rest = covkit::detail::trim(expression);
  if (!consume(rest, "s") || rest.empty() || is_letter(rest[0])) return malformed;
  char open = take_byte(rest);
  const std::optional<std::string_view> pattern = take_delimited(rest, open);
  if (contains("([{<", {&open, 1})) {
    rest = covkit::detail::trim(rest);
    if (!rest.empty()) open = take_byte(rest);
  }
  const std::optional<std::string_view> replacement = take_delimited(rest, open);
  if (!pattern || !replacement || rest.find_first_not_of("gi;") != std::string_view::npos) return malformed;
  COVKIT_ASSIGN(std::regex compiled, compile_regex(*pattern, contains(rest, "i")));
  COVKIT_ASSIGN(std::string format, to_format(*replacement));
  return replacing(std::move(compiled), std::move(format), contains(rest, "g"));
}

covkit::result<rewriter> compile_adjustment(std::string_view rule) {
  const std::size_t arrow = std::min(rule.find("=>"), rule.size());
  COVKIT_ASSIGN(std::regex compiled, compile_regex(covkit::detail::trim(rule.substr(0, arrow))));
  std::string format;
  for (const char c : covkit::detail::trim(rule.substr(std::min(arrow + 2, rule.size())))) {
    format.append(c == '$' ? 2 : 1, c);
  }
  return replacing(std::move(compiled), std::move(format), true);
}

}  // namespace cli::lcov
