// Blanks the comments and strings of a source file.
//
// Blanking keeps every offset and line number. It never fails: a comment or a long string that is left open runs to
// the end of the text, and a short string to the end of its line. Time is linear in the text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include <covkit/core/detail/languages.hpp>

namespace covkit::detail {

constexpr bool is_word_part(char c) noexcept { return is_letter(c) || is_digit(c) || c == '_'; }

enum class blanking : bool { comments, comments_and_strings };

/// `text` with spaces for its comments, and on request for all of each string but its first and last byte.
inline std::string blank_source(std::string_view text, source_syntax syntax, blanking what);

class source_scanner {
 public:
  source_scanner(std::string_view text, source_syntax syntax) : text_(text), syntax_(syntax) {}

  std::string run(blanking what) {
    std::string out(text_);
    const auto blank = [&](std::size_t first, std::size_t end) {
      for (; first < end; ++first) out[first] = out[first] == '\n' ? '\n' : ' ';
    };
    for (std::size_t at = 0; syntax_ != source_syntax::unknown && at < text_.size();) {
      if (is_blank(text_[at])) {
        ++at;
      } else if (const std::size_t after = comment_end(at); after != at) {
        blank(at, after);
        at = after;
      } else {
        const std::size_t literal = is_letter(text_[at]) ? raw_string_end(at) : string_end(at);
        if (literal != at && what == blanking::comments_and_strings) blank(at + 1, literal - 1);
        const std::size_t end = literal != at ? literal : token_end(at);
        last_token_ = text_.substr(at, end - at);
        at = end;
      }
    }
    return out;
  }

 private:
  bool has(std::size_t at, std::string_view part) const noexcept {
    return at < text_.size() && text_[at] == part[0] && text_.substr(at).starts_with(part);
  }

  std::size_t past(std::string_view closer, std::size_t from) const noexcept {
    const std::size_t at = text_.find(closer, from);
    return at == std::string_view::npos ? text_.size() : at + closer.size();
  }

  /// A word or a number, or else one byte. The quotes in 1'000'000 are part of the number.
  std::size_t token_end(std::size_t at) const noexcept {
    const bool separated = syntax_ == source_syntax::c && is_digit(text_[at]);
    std::size_t end = at;
    while (end < text_.size() && (is_word_part(text_[end]) || (separated && text_[end] == '\''))) ++end;
    return std::max(end, at + 1);
  }

  /// This and the like return `at` if nothing of their kind starts there.
  std::size_t comment_end(std::size_t at) const noexcept {
    if (syntax_ == source_syntax::hash) {
      const bool in_variable = at != 0 && (text_[at - 1] == '$' || (at > 1 && has(at - 2, "${")));
      return text_[at] == '#' && !in_variable ? past("\n", at) : at;
    }
    if (has(at, "//")) {
      std::size_t end = past("\n", at);
      const auto is_spliced = [&] {
        return text_.substr(0, end).ends_with("\\\n") || text_.substr(0, end).ends_with("\\\r\n");
      };
      while (syntax_ == source_syntax::c && end < text_.size() && is_spliced()) end = past("\n", end);
      return end;
    }
    if (!has(at, "/*")) return at;
    if (syntax_ != source_syntax::rust) return past("*/", at + 2);
    std::size_t depth = 0;
    do {
      const bool opens = has(at, "/*");
      const bool closes = has(at, "*/");
      if (opens) ++depth;
      if (closes) --depth;
      at += opens || closes ? 2 : 1;
    } while (depth != 0 && at < text_.size());
    return at;
  }

  /// C++'s R"x(...)x" and Rust's r#"..."#.
  std::size_t raw_string_end(std::size_t at) const {
    const std::size_t after = token_end(at);
    const std::string_view prefix = text_.substr(at, after - at);
    if (syntax_ == source_syntax::c && has(after, "\"") && is_listed(prefix, " R LR uR UR u8R ")) {
      constexpr std::size_t longest_delimiter = 16;
      const std::string_view start = text_.substr(after + 1, longest_delimiter + 1);
      const std::size_t open = start.find('(');
      if (open != std::string_view::npos) return past(concat(')', start.substr(0, open), '"'), after + open + 2);
    }
    if (syntax_ == source_syntax::rust && is_listed(prefix, " r br cr ")) {
      constexpr std::size_t most_hashes = 255;
      const std::size_t hashes = text_.substr(after, most_hashes + 1).find_first_not_of('#');
      if (hashes != std::string_view::npos && has(after + hashes, "\"")) {
        return past('"' + std::string(hashes, '#'), after + hashes + 1);
      }
    }
    return at;
  }

  std::size_t quoted_end(std::size_t at, std::size_t quotes, bool spans_lines) const noexcept {
    const std::string_view closer = text_.substr(at, quotes);
    for (at += quotes; at < text_.size() && (spans_lines || text_[at] != '\n'); ++at) {
      if (has(at, closer)) return at + quotes;
      if (text_[at] == '\\') at += has(at + 1, "\r\n") ? 2U : 1U;
    }
    return std::min(at, text_.size());
  }

  /// JavaScript's `a ${f(`b`)}`, with all that is in it.
  std::size_t template_end(std::size_t at) const {
    std::string open = "`";
    for (++at; at < text_.size() && !open.empty(); ++at) {
      const char c = text_[at];
      if (c == '\\') {
        ++at;
      } else if (c == (open.back() == '`' ? '`' : '}')) {
        open.pop_back();
      } else if (open.back() == '`' ? c == '{' && text_[at - 1] == '$' : c == '{' || c == '`') {
        open += c;
      }
    }
    return std::min(at, text_.size());
  }

  /// In JavaScript a slash starts a regular expression where no value precedes it.
  std::size_t regex_end(std::size_t at) const noexcept {
    const bool after_operator = last_token_.size() == 1 && contains("(,=:[!&|?{;", last_token_);
    if (!after_operator && last_token_ != "return") return at;
    bool in_class = false;
    for (++at; at < text_.size() && text_[at] != '\n'; ++at) {
      if (text_[at] == '/' && !in_class) return at + 1;
      in_class = text_[at] == '[' || (in_class && text_[at] != ']');
      if (text_[at] == '\\') ++at;
    }
    return std::min(at, text_.size());
  }

  std::size_t string_end(std::size_t at) const {
    const char c = text_[at];
    if (c == '`' && syntax_ == source_syntax::go) return past("`", at + 1);
    if (c == '`' && syntax_ == source_syntax::javascript) return template_end(at);
    if (c == '/' && syntax_ == source_syntax::javascript) return regex_end(at);
    if (c != '"' && c != '\'') return at;
    const bool tripled = has(at, c == '"' ? R"(""")" : "'''");
    if (tripled && (syntax_ == source_syntax::hash || syntax_ == source_syntax::java)) return quoted_end(at, 3, true);
    const bool is_rust = syntax_ == source_syntax::rust;
    const bool is_lifetime =
        is_rust && c == '\'' && at + 1 < text_.size() && is_word_part(text_[at + 1]) && !has(at + 2, "'");
    return is_lifetime ? at : quoted_end(at, 1, is_rust && c == '"');
  }

  std::string_view text_;
  source_syntax syntax_;
  std::string_view last_token_;
};

inline std::string blank_source(std::string_view text, source_syntax syntax, blanking what) {
  return source_scanner(text, syntax).run(what);
}

}  // namespace covkit::detail
