// A pull parser for JSON: the caller asks for the value that it expects.
//
// Like a cursor it fails for good: after the first problem every call yields nothing and every loop ends, so the
// caller reads a whole document and asks check() once. Strings are views of the text unless they have escapes.
// Bytes are not checked to be UTF-8, and a string may hold raw control characters, since GCC writes both.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/codec/exact_text.hpp>
#include <covkit/core/detail/bytes.hpp>
#include <covkit/core/detail/code_point.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/core/diagnostics.hpp>

namespace covkit::detail {

/// The name of a member, or nothing. It is cheaper to return and to compare than an optional string_view.
class json_key {
 public:
  json_key() = default;
  explicit json_key(std::string_view name) noexcept : name_(name) {}

  explicit operator bool() const noexcept { return name_.data() != nullptr; }
  std::string_view operator*() const noexcept { return name_; }

  template <std::size_t Size>
  [[gnu::always_inline]] bool operator==(const char (&literal)[Size]) const noexcept {
    return is_text(name_, {literal, Size - 1});
  }

 private:
  std::string_view name_;
};

class json_parser {
 public:
  json_parser(std::string_view text, std::uint64_t deepest) noexcept : text_(text), deepest_(deepest) {}

  bool ok() const noexcept { return !failure_; }
  bool at_end() noexcept { return peek() == '\0' && at_ == text_.size(); }

  /// Whether the next value starts with this byte.
  [[gnu::always_inline]] bool next_is(char first) noexcept { return peek() == first; }

  /// For coming back to a value that was skipped.
  std::size_t position() const noexcept { return at_; }
  void seek(std::size_t position) noexcept {
    if (ok()) at_ = position;
    opened_ = false;
  }

  [[gnu::always_inline]] void open_object() { open('{', "an object"); }
  [[gnu::always_inline]] void open_array() { open('[', "an array"); }

  /// The next member's name, or nothing once the object is closed. The caller then reads or skips the value.
  [[gnu::noinline]] json_key next_key() {
    if (!next_in('}')) return {};
    const std::string_view key = take_string();
    if (take(':')) return json_key(key);
    expected("\":\"");
    return {};
  }

  /// Whether the array has another item, which the caller then reads or skips.
  [[gnu::always_inline]] bool next_item() { return next_in(']'); }

  /// Valid as long as the parser and the text.
  std::string_view string() { return take_string(); }

  /// A short cut for a whole value as its tool writes it, with the parts of detail::take_exactly(). If this is false,
  /// nothing was read.
  template <class... Parts>
  [[gnu::always_inline]] bool take_exactly(Parts&... parts) noexcept {
    std::string_view rest(text_.data() + at_, text_.size() - at_);
    if (!detail::take_exactly(rest, parts...)) return false;
    at_ = text_.size() - rest.size();
    return true;
  }

  /// Ends the life of the strings that had escapes, so that their memory does not grow with the text.
  void forget_strings() { unescaped_ = {}; }

  /// Whether the next value is a number with an exponent, such as 2e+06.
  bool has_exponent() noexcept { return peek_word().find_first_of("eE") != std::string_view::npos; }

  /// All 64 bits, which a double would not keep. Any spelling of a whole number will do: 1500, 1500.0 or 1.5e3.
  template <std::integral Number>
  [[gnu::always_inline]] Number integer() {
    peek();
    const std::size_t stop = std::min<std::size_t>(text_.size(), at_ + std::numeric_limits<Number>::digits10);
    std::uint64_t value = 0;
    std::size_t end = at_;
    for (; end < stop && is_digit(text_[end]); ++end) value = 10 * value + static_cast<unsigned>(text_[end] - '0');
    if (end == at_ || !ends_word(end)) return spelled_integer<Number>();
    at_ = end;
    return static_cast<Number>(value);
  }

  bool boolean() {
    peek();
    if (take_word("true")) return true;
    if (!take_word("false")) expected("true or false");
    return false;
  }

  /// Passes over one value of any kind.
  void skip() {
    if (const char first = peek(); first != '{' && first != '[') return skip_scalar();
    closers_.clear();
    char closer = '\0';
    do {
      if (const char first = peek(); first != '{' && first != '[') {
        skip_scalar();
      } else if (closers_.size() >= deepest_) {
        return fail(past_limit("the depth of the JSON", "nesting", deepest_));
      } else if (first == '{' || !skip_rows(closer == ']')) {
        ++at_;
        opened_ = true;
        closers_.push_back(std::exchange(closer, first == '{' ? '}' : ']'));
      }
      while (closer != '\0' && !next_in(closer)) {
        closer = closers_.back();
        closers_.pop_back();
      }
      if (closer == '}') skip_key();
    } while (closer != '\0');
  }

  /// Does nothing if it has failed already.
  [[gnu::cold]] void fail(error cause) {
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
  [[gnu::cold]] [[gnu::noinline]] void expected(std::string_view what) {
    if (!ok()) return;
    const std::string_view rest = trim(text_.substr(at_));
    if (peek_word().size() == rest.size()) {
      return fail({error_code::truncated, concat("truncated: the JSON stops where ", what, " should be")});
    }
    fail({error_code::malformed, concat("expected ", what, ", found ", excerpt(rest.substr(0, 20)))});
  }

  /// The first byte of the next token, or 0 at the end.
  [[gnu::always_inline]] char peek() noexcept {
    for (; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      if (c > ' ' || !is_blank(c)) return c;
    }
    return '\0';
  }

  [[gnu::always_inline]] bool take(char wanted) noexcept {
    if (peek() != wanted) return false;
    ++at_;
    return true;
  }

  static constexpr std::array<bool, 256> in_word = [] {
    std::array<bool, 256> table = {};
    for (std::size_t i = 0; i < 128; ++i) {
      const auto c = static_cast<char>(i);
      table[i] = is_digit(c) || is_letter(c) || c == '-' || c == '+' || c == '.';
    }
    return table;
  }();

  [[gnu::always_inline]] bool ends_word(std::size_t at) const noexcept {
    return at == text_.size() || !in_word[static_cast<unsigned char>(text_[at])];
  }

  [[gnu::always_inline]] bool take_word(std::string_view word) noexcept {
    if (text_.size() - at_ < word.size() || std::string_view(text_.data() + at_, word.size()) != word ||
        !ends_word(at_ + word.size())) {
      return false;
    }
    at_ += word.size();
    return true;
  }

  /// A number, true, false or null, or whatever stands in their place.
  [[gnu::always_inline]] std::string_view peek_word() noexcept {
    peek();
    std::size_t end = at_;
    while (!ends_word(end)) ++end;
    return {text_.data() + at_, end - at_};
  }

  /// For all but a short run of digits.
  template <std::integral Number>
  [[gnu::noinline]] Number spelled_integer() {
    const std::string_view token = peek_word();
    std::optional<Number> value = parse_number<Number>(token);
    if (!value) value = parse_number<Number>(as_plain_digits(token));
    at_ += value ? token.size() : 0;
    if (!value) expected(std::is_signed_v<Number> ? "an integer" : "an integer that is in range and not negative");
    return value.value_or(0);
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

  [[gnu::always_inline]] void open(char bracket, std::string_view what) {
    if (!take(bracket)) expected(what);
    opened_ = true;
  }

  /// After a failure the text is at its end, so this is false.
  [[gnu::always_inline]] bool next_in(char closer) {
    const bool first = std::exchange(opened_, false);
    const char next = peek();
    if (first && next != closer) return ok();
    if (next == ',' || next == closer) {
      ++at_;
    } else {
      expected(closer == '}' ? R"("," or "}")" : R"("," or "]")");
    }
    return next == ',';
  }

  static constexpr std::uint64_t ones = 0x0101010101010101;
  static constexpr std::uint64_t tops = ones << 7;

  /// The top bit of each byte that is one of the `count` characters from `first` on, whose codes differ in low bits
  /// only.
  [[gnu::always_inline]] static std::uint64_t bytes_among(std::uint64_t word, char first, unsigned count = 1) noexcept {
    const std::uint64_t distances = word ^ ones * static_cast<unsigned char>(first);
    return ~(((distances & ~tops) + ones * (0x80 - count)) | distances) & tops;
  }

  [[gnu::always_inline]] static unsigned first_marked(std::uint64_t marks) noexcept {
    return static_cast<unsigned>(std::countr_zero(marks)) / 8;
  }

  /// Just after the array such as [4,19,10] that opens at `start`. It is 0 if the array holds anything else.
  [[gnu::always_inline]] std::size_t row_end(std::size_t start) const noexcept {
    std::uint64_t needs_digit = 0x80;  // The bytes after the bracket or a comma.
    for (std::size_t from = start + 1; from + 8 <= text_.size(); from += 8) {
      const auto word = load_word<std::uint64_t>(text_.data() + from);
      const std::uint64_t commas = bytes_among(word, ',');
      needs_digit |= commas << 8;
      const std::uint64_t stops = ~bytes_among(word, '0', 10) & (~commas | needs_digit) & tops;
      if (stops != 0) {
        const unsigned stop = first_marked(stops);
        return text_[from + stop] == ']' && (needs_digit >> 8 * stop & 0x80) == 0 ? from + stop + 1 : 0;
      }
      needs_digit = commas >> 56;
    }
    return 0;
  }

  /// Passes over such an array, and if `in_array` over those that follow it. They are most of llvm-cov's export.
  [[gnu::always_inline]] bool skip_rows(bool in_array) noexcept {
    const std::size_t start = at_;
    for (std::size_t end = row_end(start); end != 0; end = row_end(end + 1)) {
      at_ = end;
      if (!in_array || end + 2 > text_.size() || text_[end] != ',' || text_[end + 1] != '[') break;
    }
    return at_ != start;
  }

  /// The first quote or backslash from `from` on, or the end. Most strings are too short for memchr() to pay.
  [[gnu::always_inline]] std::size_t find_mark(std::size_t from) const noexcept {
    for (; from + 8 <= text_.size(); from += 8) {
      const auto word = load_word<std::uint64_t>(text_.data() + from);
      const std::uint64_t marks = bytes_among(word, '"') | bytes_among(word, '\\');
      if (marks != 0) return from + first_marked(marks);
    }
    while (from < text_.size() && text_[from] != '"' && text_[from] != '\\') ++from;
    return from;
  }

  [[gnu::always_inline]] std::string_view take_string() {
    if (!take('"')) {
      expected("a string");
      return {};
    }
    const std::size_t start = at_;
    const std::size_t end = find_mark(start);
    if (end == text_.size() || text_[end] != '"') return unescape(string_body());
    at_ = end + 1;
    return {text_.data() + start, end - start};
  }

  /// Up to the closing quote, which is consumed too.
  std::string_view string_body() {
    const std::size_t start = at_;
    for (std::size_t end = find_mark(start); end < text_.size(); end = find_mark(end + 2)) {
      if (text_[end] == '"') {
        at_ = end + 1;
        return {text_.data() + start, end - start};
      }
    }
    at_ = text_.size();
    expected("the end of a string");
    return {};
  }

  void skip_key() {
    if (!next_is('"')) return expected("a string");
    skip_scalar();
    if (!take(':')) expected("\":\"");
  }

  [[gnu::always_inline]] void skip_scalar() {
    if (take('"')) {
      string_body();
      return;
    }
    const std::string_view token = peek_word();
    const bool number = !token.empty() && (is_digit(token.front()) || token.front() == '-') && is_digit(token.back());
    if (!number && !is_text(token, "true") && !is_text(token, "false") && !is_text(token, "null")) {
      return expected("a value");
    }
    at_ += token.size();
  }

  [[gnu::noinline]] std::string_view unescape(std::string_view raw) {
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
  std::string closers_;  // Of the values that skip() is inside.
  string_arena unescaped_;
  std::optional<error> failure_;
};

}  // namespace covkit::detail
