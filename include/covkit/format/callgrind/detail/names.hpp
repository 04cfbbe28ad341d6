// Name compression: "(7) text" defines id 7 and uses it, and "(7)" uses it again. With Valgrind's
// --compress-mangled=yes a function's text can itself be made of ids: "(9) (7)'2'(4)".
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/core/limits.hpp>
#include <covkit/core/result.hpp>
#include <covkit/format/callgrind/detail/fields.hpp>
#include <covkit/model/call_record.hpp>

namespace covkit::detail::callgrind {

/// The bytes that the names of a text of this size may expand to.
constexpr std::uint64_t name_budget(std::uint64_t size, const limits& bounds) noexcept {
  constexpr std::uint64_t always_allowed = std::uint64_t{64} << 20;
  const bool within = size == 0 || bounds.inflation_ratio <= bounds.inflated_bytes / size;
  return within ? std::min(bounds.inflated_bytes, std::max(always_allowed, size * bounds.inflation_ratio))
                : bounds.inflated_bytes;
}

/// The 7 of "(7)".
inline std::optional<std::uint64_t> id_of(std::string_view text) noexcept {
  return consume(text, "(") && text.ends_with(')') ? parse_number(text.substr(0, text.size() - 1)) : std::nullopt;
}

/// Borrows the names, but for those that it puts together. Ids are sparse, so they are hashed.
class name_table {
 public:
  /// `kind` is "function", "file" or "object". With no budget, a name is never made of ids.
  explicit name_table(std::string_view kind, std::optional<std::uint64_t> budget = {}) noexcept
      : kind_(kind), budget_(budget) {}

  std::uint64_t budget() const noexcept { return budget_.value_or(0); }

  /// The name that the text after "=" stands for; empty if it is "???". The text is trimmed, and the
  /// rest of its line follows it in memory.
  result<std::string_view> resolve(std::string_view text) {
    // "(below main)" is a name.
    if (text.size() < 2 || text[0] != '(' || !is_digit(text[1])) return known(text);
    fields digits({text.data() + 1, text.size() - 1});
    std::uint64_t id = 0;
    if (!digits.number(id, ')') || !digits.skip(')')) {
      return error{error_code::malformed, concat("expected an id such as \"(7)\", found ", excerpt(text))};
    }
    text.remove_prefix(static_cast<std::size_t>(digits.place() - text.data()));
    return text.empty() ? look_up(id) : define(id, trim(text));
  }

 private:
  struct entry {
    std::uint64_t id;
    std::string_view name;
  };

  static std::string_view known(std::string_view name) noexcept { return name == unknown_name ? "" : name; }

  std::optional<std::size_t> find(std::uint64_t id) const {
    return index_.find(id, [&](std::size_t i) { return entries_[i].id == id; });
  }

  result<std::string_view> look_up(std::uint64_t id) const {
    if (const auto at = find(id)) return entries_[*at].name;
    return error{error_code::malformed, concat(kind_, " id (", id, ") is undefined: no line before gives its name")};
  }

  result<std::string_view> define(std::uint64_t id, std::string_view name) {
    if (budget_ && id_of(name.substr(0, name.find('\'')))) {
      COVKIT_ASSIGN(name, expand(name));
    }
    if (const auto at = find(id)) return entries_[*at].name = known(name);
    index_.insert(id, entries_.size());
    entries_.push_back({id, known(name)});
    return entries_.back().name;
  }

  result<std::string_view> expand(std::string_view parts) {
    std::string name;
    while (!parts.empty()) {
      std::string_view part = take_until(parts, '\'');
      if (const auto id = id_of(part)) {
        COVKIT_ASSIGN(part, look_up(*id));
      }
      if (part.size() >= *budget_) {
        return error{error_code::limit, "the names expand past the limit inflated_bytes or inflation_ratio"};
      }
      *budget_ -= part.size() + 1;
      name.append(name.empty() ? "" : "'").append(or_unknown(part));
    }
    return expanded_.keep(name);
  }

  std::string_view kind_;
  std::optional<std::uint64_t> budget_;
  std::vector<entry> entries_;
  hash_index index_;
  string_arena expanded_;
};

}  // namespace covkit::detail::callgrind
