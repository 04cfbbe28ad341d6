// A pull parser for JSON: the caller asks for the value that it expects.
//
// Like a cursor it fails for good: after the first problem every call yields nothing and every loop ends, so the
// caller reads a whole document and asks check() once. Strings are views of the text unless they have escapes.
// Bytes are not checked to be UTF-8, and a string may hold raw control characters, since GCC writes both.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/detail/code_point.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/core/diagnostics.hpp>

namespace covkit::detail {

class json_parser {
 public:
  json_parser(std::string_view text, std::uint64_t deepest) noexcept : text_(text), deepest_(deepest) {}

  bool ok() const noexcept { return !failure_; }
  bool at_end() noexcept { return peek() == '\0' && at_ == text_.size(); }

  /// For coming back to a value that was skipped.
  std::size_t position() const noexcept { return at_; }
  void seek(std::size_t position) noexcept {
    if (ok()) at_ = position;
    opened_ = false;
  }

  void open_object() { open('{', "an object"); }
  void open_array() { open('[', "an array"); }

  /// The next member's name, or nothing once the object is closed. The caller then reads or skips the value.
  std::optional<std::string_view> next_key() {
    if (!next_in('}')) return std::nullopt;
    const std::string_view key = string();
    if (!take(':')) expected("\":\"");
    return ok() ? std::optional(key) : std::nullopt;
  }

  /// Whether the array has another item, which the caller then reads or skips.
  bool next_item() { return next_in(']'); }

  /// Valid as long as the parser and the text.
  std::string_view string() {
    if (!take('"')) {
      expected("a string");
      return {};
    }
    const std::string_view raw = string_body();
    return contains(raw, "\\") ? unescape(raw) : raw;
  }

  /// Whether the next value is a number with an exponent, such as 2e+06.
  bool has_exponent() noexcept { return peek_word().find_first_of("eE") != std::string_view::npos; }

  /// All 64 bits, which a double would not keep. Any spelling of a whole number will do: 1500, 1500.0 or 1.5e3.
  template <std::integral Number>
  Number integer() {
    const std::string_view token = peek_word();
    std::optional<Number> value = parse_number<Number>(token);
    if (!value) value = parse_number<Number>(as_plain_digits(token));
    at_ += value ? token.size() : 0;
    if (!value) expected(std::is_signed_v<Number> ? "an integer" : "an integer that is in range and not negative");
    return value.value_or(0);
  }

  bool boolean() {
    const std::string_view token = peek_word();
    if (token == "true" || token == "false") {
      at_ += token.size();
    } else {
      expected("true or false");
    }
    return token == "true";
  }

  /// Passes over one value of any kind.
  void skip() {
    std::string closers;
    do {
      if (!closers.empty() && !(closers.back() == '}' ? next_key().has_value() : next_item())) {
        closers.pop_back();
      } else if (const char first = peek(); first == '{' || first == '[') {
        open(first, {});
        closers += first == '{' ? '}' : ']';
        if (closers.size() > deepest_) fail(past_limit("the depth of the JSON", "nesting", deepest_));
      } else {
        skip_scalar();
      }
    } while (!closers.empty() && ok());
  }

  /// Does nothing if it has failed already.
  void fail(error cause) {
    if (!ok()) return;
    cause.where.offset = at_;
    failure_ = std::move(cause);
    at_ = text_.size();
  }

  result<void> check(const std::string& file) const {
    if (ok()) return {};
    return error{failure_->code, failure_->message, {file, 0, failure_->where.offset}};
  }

 private:
  void expected(std::string_view what) {
    const std::string_view rest = trim(text_.substr(at_));
    if (peek_word().size() == rest.size()) {
      return fail({error_code::truncated, concat("truncated: the JSON stops where ", what, " should be")});
    }
    fail({error_code::malformed, concat("expected ", what, ", found ", excerpt(rest.substr(0, 20)))});
  }

  /// The first byte of the next token, or 0 at the end.
  char peek() noexcept {
    while (at_ < text_.size() && is_blank(text_[at_])) ++at_;
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool take(char wanted) noexcept {
    if (peek() != wanted) return false;
    ++at_;
    return true;
  }

  /// A number, true, false or null, or whatever stands in their place.
  std::string_view peek_word() noexcept {
    peek();
    const auto in_word = [](char c) { return is_digit(c) || is_letter(c) || c == '-' || c == '+' || c == '.'; };
    std::size_t end = at_;
    while (end < text_.size() && in_word(text_[end])) ++end;
    return text_.substr(at_, end - at_);
  }

  /// "1.5e3" as "1500". The result is no integer if the token is not a whole number.
  static std::string as_plain_digits(std::string_view token) {
    const std::size_t mark = std::min(token.find_first_of("eE"), token.size());
    std::string_view exponent = mark == token.size() ? "0" : token.substr(mark + 1);
    consume(exponent, "+");
    const std::optional<std::int8_t> power = parse_number<std::int8_t>(exponent);
    std::string_view fraction = token.substr(0, mark);
    if (!power || fraction.empty() || !is_digit(fraction.back())) return {};
    std::string digits(take_until(fraction, '.'));
    if (digits.empty() || !is_digit(digits.back())) return {};
    digits += fraction;
    std::int64_t zeros = *power - static_cast<std::int64_t>(fraction.size());
    for (; zeros < 0 && digits.size() > 1 && digits.back() == '0'; ++zeros) digits.pop_back();
    if (digits == "0") return digits;
    return zeros < 0 ? std::string() : digits.append(static_cast<std::size_t>(zeros), '0');
  }

  void open(char bracket, std::string_view what) {
    if (!take(bracket)) expected(what);
    opened_ = true;
  }

  bool next_in(char closer) {
    const bool first = std::exchange(opened_, false);
    if (!ok() || take(closer)) return false;
    if (!first && !take(',')) expected(concat("\",\" or \"", closer, '"'));
    return ok();
  }

  /// Up to the closing quote, which is consumed too.
  std::string_view string_body() {
    const std::size_t start = at_;
    for (std::size_t end = start; (end = text_.find('"', end)) != std::string_view::npos; ++end) {
      const std::size_t backslashes = end - 1 - text_.find_last_not_of('\\', end - 1);
      if (backslashes % 2 != 0) continue;
      at_ = end + 1;
      return text_.substr(start, end - start);
    }
    at_ = text_.size();
    expected("the end of a string");
    return {};
  }

  void skip_scalar() {
    if (take('"')) {
      string_body();
      return;
    }
    const std::string_view token = peek_word();
    const bool number = !token.empty() && (is_digit(token.front()) || token.front() == '-') && is_digit(token.back());
    if (!number && token != "true" && token != "false" && token != "null") return expected("a value");
    at_ += token.size();
  }

  std::string_view unescape(std::string_view raw) {
    constexpr std::string_view letters = "\"\\/bfnrt";
    constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
    std::string plain(take_until(raw, '\\'));
    for (; !raw.empty(); plain += take_until(raw, '\\')) {
      if (const std::size_t known = letters.find(raw.front()); known != std::string_view::npos) {
        plain += meanings[known];
        raw.remove_prefix(1);
      } else if (const std::optional<std::uint32_t> code = take_code_point(raw)) {
        append_utf8(plain, *code);
      } else {
        fail({error_code::malformed, "expected an escape such as \\n or \\u00e9 in the string that ends here"});
        return {};
      }
    }
    return unescaped_.keep(plain);
  }

  /// From "uXXXX", or two of them for a character past U+FFFF.
  static std::optional<std::uint32_t> take_code_point(std::string_view& raw) noexcept {
    const auto unit = [&raw](std::string_view lead) -> std::optional<std::uint32_t> {
      if (!consume(raw, lead) || raw.size() < 4) return std::nullopt;
      return parse_number<std::uint32_t>(std::exchange(raw, raw.substr(4)).substr(0, 4), 16);
    };
    const std::optional<std::uint32_t> first = unit("u");
    if (!first || *first >> 11 != 0x1b) return first;
    const std::optional<std::uint32_t> second = unit("\\u");
    if (*first >> 10 != 0x36 || !second || *second >> 10 != 0x37) return std::nullopt;
    return 0x10000 + ((*first & 0x3ffU) << 10 | (*second & 0x3ffU));
  }

  std::string_view text_;
  std::uint64_t deepest_;
  std::size_t at_ = 0;
  bool opened_ = false;  // Nothing has been read since an opening bracket.
  string_arena unescaped_;
  std::optional<error> failure_;
};

}  // namespace covkit::detail
