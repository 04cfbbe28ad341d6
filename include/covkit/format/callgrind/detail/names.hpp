// Name compression: "(7) text" defines id 7 and uses it, and "(7)" uses it again.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/core/result.hpp>
#include <covkit/format/callgrind/detail/fields.hpp>
#include <covkit/model/call_record.hpp>

namespace covkit::detail::callgrind {

/// Borrows the names. Ids are sparse, so they are hashed.
class name_table {
 public:
  /// `kind` is "function", "file" or "object".
  explicit name_table(std::string_view kind) noexcept : kind_(kind) {}

  /// The name that the text after "=" stands for; empty if it is "???". The text is trimmed,
  /// and the rest of its line follows it in memory.
  result<std::string_view> resolve(std::string_view text) {
    // "(below main)" is a name.
    if (text.size() < 2 || text[0] != '(' || !is_digit(text[1])) return known(text);
    fields digits(text.data() + 1);
    std::uint64_t id = 0;
    if (!digits.number(id, ')') || !digits.skip(')')) {
      return error{error_code::malformed, concat("expected an id such as \"(7)\", found ", excerpt(text))};
    }
    std::string_view name = text;
    name.remove_prefix(static_cast<std::size_t>(digits.place() - text.data()));
    const auto at = index_.find(id, [&](std::size_t i) { return entries_[i].id == id; });
    if (name.empty()) {
      if (at) return entries_[*at].name;
      return error{error_code::malformed, concat(kind_, " id (", id, ") is undefined: no line before gives its name")};
    }
    name = trim(name);
    if (at) return entries_[*at].name = known(name);
    index_.insert(id, entries_.size());
    entries_.push_back({id, known(name)});
    return entries_.back().name;
  }

 private:
  struct entry {
    std::uint64_t id;
    std::string_view name;
  };

  static std::string_view known(std::string_view name) noexcept { return name == unknown_name ? "" : name; }

  std::string_view kind_;
  std::vector<entry> entries_;
  hash_index index_;
};

}  // namespace covkit::detail::callgrind
