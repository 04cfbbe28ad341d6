// Errors as values. Damaged input is reported through result<T>; a caller's bug asserts.
#pragma once

#include <cassert>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include <covkit/core/version.hpp>

namespace covkit {

enum class error_code : std::uint8_t {
  io,           ///< The operating system refused.
  truncated,    ///< The input stops before its end.
  malformed,    ///< The input breaks the rules of its format.
  unsupported,  ///< A format, version or feature that covkit does not read or write.
  mismatch,     ///< Inputs that do not belong together, such as those of two builds.
  limit,        ///< The input is past one of covkit::limits.
  no_data,      ///< There is nothing to work on.
  argument,     ///< An option's value makes no sense.
  cancelled,    ///< The caller's stop token asked for it.
};

/// A place in an input. Text has a line, binary data an offset; either may be unknown.
struct location {
  std::string file = {};
  std::uint64_t line = 0;
  std::optional<std::uint64_t> offset = {};
};

namespace detail {

inline std::string locate(const location& where, const std::string& message) {
  std::string text = where.file;
  if (where.line != 0) text += (text.empty() ? "line " : ":") + std::to_string(where.line);
  if (where.offset) text += (text.empty() ? "byte " : ": byte ") + std::to_string(*where.offset);
  return text.empty() ? message : text + ": " + message;
}

}  // namespace detail

struct error {
  error_code code = error_code::malformed;
  std::string message = {};
  location where = {};
};

/// "unit.info:212: DA record: expected an execution count, found "12x""
inline std::string to_string(const error& failure) { return detail::locate(failure.where, failure.message); }

namespace detail {

/// Going on would read memory that holds nothing, so this stops in every kind of build.
[[noreturn]] [[gnu::cold]] inline void stop_on_misread(const std::optional<error>& failure) noexcept {
  const std::string text = failure ? "the value of a failed result was read: " + to_string(*failure)
                                   : std::string("the error of a successful result was read");
  std::fputs(("covkit: " + text + '\n').c_str(), stderr);
  std::abort();
}

/// What `->` on a temporary result<T> goes through. A type whose accessors return views specializes it, as a class that
/// derives from T, to keep those views from dangling.
template <class T>
struct temporary {};

template <class T>
concept guards_temporaries = std::is_base_of_v<T, temporary<T>>;

template <class Step, class... Value>
using step_result = std::remove_cvref_t<std::invoke_result_t<Step, Value...>>;

template <class Result, class Step, class... Value>
Result transformed(Step&& step, Value&&... value) {
  if constexpr (std::is_void_v<step_result<Step, Value...>>) {
    std::forward<Step>(step)(std::forward<Value>(value)...);
    return {};
  } else {
    return std::forward<Step>(step)(std::forward<Value>(value)...);
  }
}

}  // namespace detail

/// A value, or the error that prevented it. Reading the one that is not there stops the program with a message.
template <class T>
class [[nodiscard]] result {
 public:
  template <class Value = T>
    requires(std::is_convertible_v<Value, T> && !std::is_same_v<std::remove_cvref_t<Value>, result>)
  result(Value&& value) : value_(std::in_place, std::forward<Value>(value)) {}
  result(covkit::error failure) : error_(std::move(failure)) {}

  explicit operator bool() const noexcept { return value_.has_value(); }

  T& operator*() & noexcept { return *operator->(); }
  const T& operator*() const& noexcept { return *operator->(); }
  T operator*() && { return std::move(*operator->()); }
  T* operator->() & noexcept {
    if (!value_) detail::stop_on_misread(error_);
    return &*value_;
  }
  const T* operator->() const& noexcept {
    if (!value_) detail::stop_on_misread(error_);
    return &*value_;
  }
  auto operator->() && noexcept {
    if constexpr (detail::guards_temporaries<T>) {
      return detail::temporary<T>{*operator->()};
    } else {
      return operator->();
    }
  }

  const covkit::error& error() const noexcept {
    if (!error_) detail::stop_on_misread(error_);
    return *error_;
  }

  /// step(value), which returns a result, or else this error.
  template <class Step>
  detail::step_result<Step, const T&> and_then(Step&& step) const& {
    if (!value_) return error();
    return std::forward<Step>(step)(*value_);
  }
  template <class Step>
  detail::step_result<Step, T> and_then(Step&& step) && {
    if (!value_) return error();
    return std::forward<Step>(step)(std::move(*value_));
  }

  /// step(value) as a result, or else this error.
  template <class Step>
  result<detail::step_result<Step, const T&>> transform(Step&& step) const& {
    if (!value_) return error();
    return detail::transformed<result<detail::step_result<Step, const T&>>>(std::forward<Step>(step), *value_);
  }
  template <class Step>
  result<detail::step_result<Step, T>> transform(Step&& step) && {
    if (!value_) return error();
    return detail::transformed<result<detail::step_result<Step, T>>>(std::forward<Step>(step), std::move(*value_));
  }

 private:
  std::optional<T> value_;
  std::optional<covkit::error> error_;
};

/// Success, or an error. The steps of and_then() and transform() take no argument.
template <>
class [[nodiscard]] result<void> {
 public:
  result() noexcept {}  // NOLINT(modernize-use-equals-default): "= default" would zero-fill on every `return {}`
  result(covkit::error failure) : error_(std::move(failure)) {}

  explicit operator bool() const noexcept { return !error_; }

  const covkit::error& error() const noexcept {
    if (!error_) detail::stop_on_misread(error_);
    return *error_;
  }

  template <class Step>
  detail::step_result<Step> and_then(Step&& step) const {
    if (error_) return *error_;
    return std::forward<Step>(step)();
  }

  template <class Step>
  result<detail::step_result<Step>> transform(Step&& step) const {
    if (error_) return *error_;
    return detail::transformed<result<detail::step_result<Step>>>(std::forward<Step>(step));
  }

 private:
  std::optional<covkit::error> error_;
};

}  // namespace covkit

/// COVKIT_TRY(sink.finish()): in a function that returns a result, returns the expression's error if it has one.
#define COVKIT_TRY(...) COVKIT_DETAIL_TRY(COVKIT_DETAIL_VALUE(__LINE__), __VA_ARGS__)

/// COVKIT_ASSIGN(const auto size, read_size()): the same, and otherwise assigns the value. It is several statements,
/// so it needs braces after an `if`, and a line of its own.
#define COVKIT_ASSIGN(target, ...)                                                  \
  auto COVKIT_DETAIL_VALUE(__LINE__) = (__VA_ARGS__);                               \
  if (!COVKIT_DETAIL_VALUE(__LINE__)) return COVKIT_DETAIL_VALUE(__LINE__).error(); \
  target = std::move(*COVKIT_DETAIL_VALUE(__LINE__))

// Each line has a name of its own, so that one inside a lambda inside another shadows nothing.
#define COVKIT_DETAIL_TRY(outcome, ...)                                        \
  do {                                                                         \
    if (const auto& outcome = (__VA_ARGS__); !outcome) return outcome.error(); \
  } while (false)
#define COVKIT_DETAIL_VALUE(line) COVKIT_DETAIL_JOIN(covkit_value_, line)
#define COVKIT_DETAIL_JOIN(a, b) a##b
