// The position of a recursive parser in a mangled name.
//
// It fails for good: after the first problem nothing is left to read, so every loop and every recursion ends, and the
// parser asks ok() once. The caller keeps the name alive.
#pragma once

#include <cstddef>
#include <string_view>

#include <covkit/core/detail/text.hpp>

namespace covkit::detail {

constexpr bool is_lower(char c) noexcept { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) noexcept { return c >= 'A' && c <= 'Z'; }

class symbol_cursor {
 public:
  /// Counts one level of recursion for as long as it lives. Too many fail the cursor.
  class level {
   public:
    explicit level(symbol_cursor& of) noexcept : of_(of) {
      if (++of_.depth_ > deepest) of_.fail();
    }
    level(const level&) = delete;
    level& operator=(const level&) = delete;
    ~level() { --of_.depth_; }

   private:
    symbol_cursor& of_;
  };

  explicit symbol_cursor(std::string_view name) noexcept : name_(name) {}

  bool ok() const noexcept { return ok_; }
  void fail() noexcept {
    ok_ = false;
    at_ = name_.size();
  }

  std::size_t position() const noexcept { return at_; }
  /// `position` is one that was passed before.
  void seek(std::size_t position) noexcept {
    if (ok_) at_ = position;
  }
  std::string_view rest() const noexcept { return name_.substr(at_); }

  /// 0 past the end.
  char peek(std::size_t ahead = 0) const noexcept { return ahead < name_.size() - at_ ? name_[at_ + ahead] : '\0'; }
  // Nearly every step tries several words of a byte or two, so these must be no calls.
  [[gnu::always_inline]] bool next_is_one_of(std::string_view letters, std::size_t ahead = 0) const noexcept {
    const char next = peek(ahead);
    for (const char each : letters) {
      if (each == next) return true;
    }
    return false;
  }

  [[gnu::always_inline]] bool take(std::string_view word) noexcept {
    if (word.size() > name_.size() - at_) return false;
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (name_[at_ + i] != word[i]) return false;
    }
    at_ += word.size();
    return true;
  }
  [[gnu::always_inline]] void expect(std::string_view word) noexcept {
    if (!take(word)) fail();
  }

  /// Whether a list has another item. If not, the word that ends it is consumed.
  [[gnu::always_inline]] bool more(std::string_view end = "E") noexcept {
    if (at_ == name_.size()) fail();
    return ok_ && !take(end);
  }

  std::string_view bytes(std::size_t count) noexcept {
    if (count > name_.size() - at_) fail();
    const std::string_view taken = name_.substr(at_, count);
    at_ += taken.size();
    return taken;
  }
  char letter() noexcept {
    const char next = peek();
    bytes(1);
    return next;
  }

  /// Perhaps none.
  std::string_view digits() noexcept {
    std::size_t count = 0;
    while (is_digit(peek(count))) ++count;
    return bytes(count);
  }
  std::size_t decimal() noexcept {
    const auto number = parse_number<std::size_t>(digits());
    if (!number) fail();
    return number.value_or(0);
  }

 private:
  static constexpr std::size_t deepest = 400;

  std::string_view name_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  bool ok_ = true;
};

}  // namespace covkit::detail
