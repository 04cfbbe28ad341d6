// The names of functions in a call profile: Valgrind's suffixes, and what a user may type for one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/path.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/model/call_record.hpp>

namespace covkit::detail::calls {

/// "f" for "f'2" (a depth of recursion) and for "f'g'h" (the callers). A Rust lifetime, as in
/// "<&'a T>::f", follows punctuation and stays.
constexpr std::string_view without_suffixes(std::string_view name) noexcept {
  for (std::size_t at = name.find('\'', 1); at < name.size() - 1; at = name.find('\'', at + 1)) {
    if (is_digit(name[at + 1]) || !contains("<&( ,:+", name.substr(at - 1, 1))) return name.substr(0, at);
  }
  return name;
}

/// Whether `tail` is the path, or its last folders and file name.
constexpr bool names_path(std::string_view tail, std::string_view path) noexcept {
  path = or_unknown(path);
  return path.ends_with(tail) && (tail.size() == path.size() || is_separator(path[path.size() - tail.size() - 1]));
}

/// Whether the query is FILE:NAME, OBJECT:NAME or OBJECT:FILE:NAME for this function.
constexpr bool is_qualified_name(std::string_view query, const call_symbol& symbol) noexcept {
  if (query.size() <= symbol.name.size() + 1 || !query.ends_with(symbol.name)) return false;
  std::string_view place = query.substr(0, query.size() - symbol.name.size());
  if (!place.ends_with(':')) return false;
  place.remove_suffix(1);
  if (names_path(place, symbol.file) || names_path(place, symbol.object)) return true;
  // Either path may hold a colon of its own.
  for (std::size_t at = place.find(':'); at != std::string_view::npos; at = place.find(':', at + 1)) {
    if (names_path(place.substr(0, at), symbol.object) && names_path(place.substr(at + 1), symbol.file)) return true;
  }
  return false;
}

inline std::string qualified_name(const call_symbol& symbol) {
  return concat(or_unknown(symbol.object), ':', or_unknown(symbol.file), ':', symbol.name);
}

/// Counts the typing mistakes between a query and the part of a name that is most like it.
class typo_counter {
 public:
  explicit typo_counter(std::string_view query) : query_(query.substr(0, longest)), rows_(3 * (query_.size() + 1)) {}

  std::size_t operator()(std::string_view name) {
    name = name.substr(0, 4 * longest);
    const std::size_t size = query_.size();
    std::size_t* older = rows_.data();
    std::size_t* old = older + size + 1;
    std::size_t* row = old + size + 1;
    for (std::size_t q = 0; q <= size; ++q) old[q] = q;
    std::size_t fewest = size;
    for (std::size_t n = 0; n < name.size(); ++n) {
      row[0] = 0;  // The likeness may begin anywhere.
      for (std::size_t q = 0; q < size; ++q) {
        row[q + 1] = std::min({old[q] + (alike(query_[q], name[n]) ? 0U : 1U), old[q + 1] + 1, row[q] + 1});
        if (q > 0 && n > 0 && alike(query_[q], name[n - 1]) && alike(query_[q - 1], name[n])) {
          row[q + 1] = std::min(row[q + 1], older[q - 1] + 1);
        }
      }
      fewest = std::min(fewest, row[size]);
      older = std::exchange(old, std::exchange(row, older));
    }
    return fewest;
  }

 private:
  // C++ names run to kilobytes, and their beginnings are enough to rank them.
  static constexpr std::size_t longest = 64;

  static constexpr bool alike(char a, char b) noexcept { return a == b || (is_letter(a) && (a ^ b) == 0x20); }

  std::string_view query_;
  std::vector<std::size_t> rows_;
};

}  // namespace covkit::detail::calls
