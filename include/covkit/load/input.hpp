// One input of load(): a file, a folder, or bytes that are already in memory.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace covkit {

namespace detail {
struct members_by_name {
  // Not an aggregate, so that it takes no value from a list.
  constexpr members_by_name() noexcept {}  // NOLINT(modernize-use-equals-default)
};
}  // namespace detail

struct input {
  /// A file, a folder, "-" for standard input, or "@FILE" for a list. With `bytes`, only what messages call them.
  std::string name = {};
  /// Name the members that follow, as in `.bytes = body`. Otherwise {"a", "b"} could be one input or two.
  detail::members_by_name unused = {};
  /// Borrowed until load() returns.
  std::optional<std::string_view> bytes = {};
  /// If not empty, all of the input's records get this test name.
  std::string test_name = {};
  /// If not empty, the input's relative source paths start here.
  std::string base_folder = {};
};

}  // namespace covkit
