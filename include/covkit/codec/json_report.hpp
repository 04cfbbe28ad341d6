// A JSON parser over one whole report, with the steps that all readers of such reports take.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include <covkit/codec/json.hpp>

namespace covkit::detail {

class json_report : public json_parser {
 public:
  json_report(std::string_view text, read_options options)
      : json_parser(text, options.limits.nesting), options_(std::move(options)) {
    seek(text.size() - without_bom(text).size());
  }

  const read_options& options() const noexcept { return options_; }
  result<void> status() const { return check(options_.name); }

  /// Passes over the next value if it is null.
  [[gnu::always_inline]] bool take_null() {
    if (!next_is('n')) return false;
    skip();
    return true;
  }

  /// Moves to the value of a later member of the open object. Fails if there is none.
  void find_member(std::string_view name, std::string_view of_what) {
    for (; const auto key = next_key(); skip()) {
      if (*key == name) return;
    }
    lacks(concat(of_what, " with \"", name, '"'));
  }

  void close_object() {
    while (next_key()) skip();
  }

  /// After the outermost value has been read.
  result<void> finish() {
    if (ok() && !at_end()) {
      fail(
          {error_code::malformed, "expected nothing after the end of the JSON; give each report as a file of its own"});
    }
    return status();
  }

  /// An execution count. A negative one is 0, with a warning.
  std::uint64_t count() {
    if (!next_is('-')) return integer<std::uint64_t>();
    if (integer<std::int64_t>() < 0) note(warning_kind::negative_count, "a negative count is read as 0");
    return 0;
  }

  void note(std::string_view kind, std::string message) const {
    warn(options_.on_warning, kind, std::move(message), {options_.name, 0, position()});
  }

  /// Fails at the end of a value that is not what it should be.
  [[gnu::cold]] void lacks(std::string_view what) {
    fail({error_code::malformed, concat("expected ", what, " to end here")});
  }

 private:
  read_options options_;
};

}  // namespace covkit::detail
