// A function's name, split by what each part says about the source. The instances of one written function share
// their stem. Overloads share it too, but differ in their signature within one instance.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/detail/text.hpp>

namespace covkit::detail::names {

/// "int box<int>::put<char>(char) const" has the stem "box::put", the instance "<int><char>" and the signature
/// "(char) const". The first two are only compared, so they are kept as hashes.
struct parts {
  std::uint64_t stem = 0;
  std::uint64_t instance = 0;
  std::string signature = {};
  bool is_constructor = false;

  void add_stem(std::string_view text) noexcept { stem = joined(stem, text); }
  void add_instance(std::string_view text) noexcept { instance = joined(instance, text); }

 private:
  static std::uint64_t joined(std::uint64_t before, std::string_view text) noexcept {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15U;
    return (before ^ (before >> 32)) * odd + hash_bytes(text);
  }
};

/// A place in a mangled name. After fail() nothing is left to read, so every loop ends.
class symbol_cursor {
 public:
  explicit symbol_cursor(std::string_view text) noexcept : rest_(text) {}

  std::string_view rest() const noexcept { return rest_; }
  /// What was read since rest() was `before`.
  std::string_view since(std::string_view before) const noexcept {
    return before.substr(0, before.size() - rest_.size());
  }
  bool failed() const noexcept { return failed_; }
  void fail() noexcept {
    rest_ = rest_.substr(rest_.size());
    failed_ = true;
  }

  [[gnu::always_inline]] char peek(std::size_t ahead = 0) const noexcept {
    return ahead < rest_.size() ? rest_[ahead] : '\0';
  }
  [[gnu::always_inline]] std::string_view take(std::size_t size) noexcept {
    if (size > rest_.size()) fail();
    const std::string_view taken(rest_.data(), std::min(size, rest_.size()));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  [[gnu::always_inline]] char next() noexcept {
    const char c = peek();
    take(1);
    return c;
  }
  /// Nearly every step tries several words of a byte or two, so this must be no call.
  template <std::size_t Size>
  [[gnu::always_inline]] bool skip(const char (&word)[Size]) noexcept {
    if (rest_.size() < Size - 1 || std::memcmp(rest_.data(), word, Size - 1) != 0) return false;
    rest_.remove_prefix(Size - 1);
    return true;
  }
  /// `last` is nearly always within a byte or two, where a loop beats find().
  void skip_past(char last) noexcept {
    std::size_t at = 0;
    while (at < rest_.size() && rest_[at] != last) ++at;
    take(at + 1);
  }

  /// Both manglings close a list with "E".
  [[gnu::always_inline]] bool list_goes_on() noexcept {
    if (rest_.empty()) fail();
    return !failed_ && !skip("E");
  }

  /// A length or a count. None can be larger than the name is long.
  [[gnu::always_inline]] std::size_t number() noexcept {
    std::size_t value = 0;
    std::size_t at = 0;
    for (; at < rest_.size() && is_digit(rest_[at]); ++at)
      value = std::min(10 * value + static_cast<std::size_t>(rest_[at] - '0'), largest_number);
    rest_.remove_prefix(at);
    return value;
  }

  /// Runs a step that may nest, and fails where it would go so deep as to threaten the stack.
  template <class Step>
  void nested(const Step& step) {
    if (++depth_ > deepest) fail();
    if (!failed_) step();
    --depth_;
  }

 private:
  static constexpr std::size_t largest_number = std::size_t{1} << 28;
  static constexpr std::size_t deepest = 256;

  std::string_view rest_;
  std::size_t depth_ = 0;
  bool failed_ = false;
};

}  // namespace covkit::detail::names
