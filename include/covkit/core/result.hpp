// Errors as values. Damaged input is reported through result<T>; a caller's bug asserts.
#pragma once

#include <cassert>
#include <cstdint>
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

/// A value, or the error that prevented it.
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
  T* operator->() noexcept {
    assert(value_);
    return &*value_;
  }
  const T* operator->() const noexcept {
    assert(value_);
    return &*value_;
  }

  const covkit::error& error() const noexcept {
    assert(error_);
    return *error_;
  }

 private:
  std::optional<T> value_;
  std::optional<covkit::error> error_;
};

template <>
class [[nodiscard]] result<void> {
 public:
  result() noexcept {}  // NOLINT(modernize-use-equals-default): "= default" would zero-fill on every `return {}`
  result(covkit::error failure) : error_(std::move(failure)) {}

  explicit operator bool() const noexcept { return !error_; }

  const covkit::error& error() const noexcept {
    assert(error_);
    return *error_;
  }

 private:
  std::optional<covkit::error> error_;
};

}  // namespace covkit

// The macros are for covkit's own code, and no part of its interface.
#define COVKIT_JOIN_TOKENS(a, b) a##b
#define COVKIT_JOIN(a, b) COVKIT_JOIN_TOKENS(a, b)

// Returns the expression's error, if it has one.
#define COVKIT_TRY(...)                                                                             \
  do {                                                                                              \
    if (const auto& covkit_outcome = (__VA_ARGS__); !covkit_outcome) return covkit_outcome.error(); \
  } while (false)

// COVKIT_ASSIGN(const auto size, read_size()): the same, and otherwise assigns the value.
#define COVKIT_ASSIGN(target, ...)                                                                \
  auto COVKIT_JOIN(covkit_value_, __LINE__) = (__VA_ARGS__);                                      \
  if (!COVKIT_JOIN(covkit_value_, __LINE__)) return COVKIT_JOIN(covkit_value_, __LINE__).error(); \
  target = std::move(*COVKIT_JOIN(covkit_value_, __LINE__))
