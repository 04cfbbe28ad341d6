// How the keys of each column are ordered, and how two keys of one identity become one.
// Every `unite` is commutative and associative, which is what makes merging so.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <covkit/model/file_view.hpp>

namespace covkit::detail {

constexpr std::uint32_t line_of(std::uint32_t line) noexcept { return line; }
constexpr std::uint32_t line_of(const function& key) noexcept { return key.start_line; }
constexpr std::uint32_t line_of(const branch& key) noexcept { return key.line; }
constexpr std::uint32_t line_of(const condition& key) noexcept { return key.line; }
constexpr std::uint32_t line_of(const code_region& key) noexcept { return key.line; }

constexpr bool precedes(std::uint32_t a, std::uint32_t b) noexcept { return a < b; }
constexpr bool precedes(const branch& a, const branch& b) noexcept {
  if (a.line != b.line) return a.line < b.line;
  return a.block != b.block ? a.block < b.block : a.id < b.id;
}
constexpr bool precedes(const condition& a, const condition& b) noexcept {
  if (a.line != b.line) return a.line < b.line;
  if (a.group_size != b.group_size) return a.group_size < b.group_size;
  return a.index != b.index ? a.index < b.index : a.sense && !b.sense;
}
constexpr bool precedes(const code_region& a, const code_region& b) noexcept {
  if (a.line != b.line) return a.line < b.line;
  if (a.column != b.column) return a.column < b.column;
  if (a.end_line != b.end_line) return a.end_line > b.end_line;
  return a.end_column != b.end_column ? a.end_column > b.end_column : a.index < b.index;
}
/// The order in which functions are stored and written. Their identity is the name alone.
constexpr bool precedes(const function& a, const function& b) noexcept {
  return a.start_line != b.start_line ? a.start_line < b.start_line : a.name < b.name;
}

constexpr bool same_identity(std::uint32_t a, std::uint32_t b) noexcept { return a == b; }
constexpr bool same_identity(const function& a, const function& b) noexcept { return a.name == b.name; }
constexpr bool same_identity(const branch& a, const branch& b) noexcept {
  return a.line == b.line && a.block == b.block && a.id == b.id;
}
constexpr bool same_identity(const condition& a, const condition& b) noexcept {
  return a.line == b.line && a.group_size == b.group_size && a.index == b.index && a.sense == b.sense;
}
constexpr bool same_identity(const code_region& a, const code_region& b) noexcept { return a == b; }

/// The least text that is not empty.
constexpr void unite(std::string_view& into, std::string_view other) noexcept {
  if (!other.empty() && (into.empty() || other < into)) into = other;
}
/// The greatest, so that any range outweighs an unknown one.
constexpr void unite(column_range& into, column_range other) noexcept {
  const auto rank = [](column_range range) {
    return std::uint64_t{range.start} << 32 | std::uint64_t{range.end} << 16 | range.more_lines;
  };
  if (rank(into) < rank(other)) into = other;
}

constexpr void unite(std::uint32_t& /*into*/, std::uint32_t /*other*/) noexcept {}
constexpr void unite(code_region& /*into*/, const code_region& /*other*/) noexcept {}
/// A branch or a condition may be left borrowing the other's text.
constexpr void unite(branch& into, const branch& other) noexcept {
  into.kind = std::max(into.kind, other.kind);
  into.evaluated |= other.evaluated;
  into.unreachable |= other.unreachable;
  into.folded &= other.folded;  // What is constant in one instance of a template can be tested in another.
  into.sense = std::max(into.sense, other.sense);
  unite(into.text, other.text);
  unite(into.columns, other.columns);
}
constexpr void unite(condition& into, const condition& other) noexcept {
  into.unreachable |= other.unreachable;
  unite(into.text, other.text);
  unite(into.columns, other.columns);
}
constexpr void unite(function& into, const function& other) noexcept {
  // The earlier start is kept. Taking 1 away turns 0, which is unknown, into the latest.
  const bool earlier = other.start_line != into.start_line ? other.start_line - 1 < into.start_line - 1
                                                           : other.start_column - 1 < into.start_column - 1;
  if (earlier) {
    into.start_line = other.start_line;
    into.start_column = other.start_column;
  }
  into.end_line = std::max(into.end_line, other.end_line);
  into.side = static_cast<side>(static_cast<unsigned>(into.side) | static_cast<unsigned>(other.side));
}

constexpr bool starts_differ(const function& a, const function& b) noexcept {
  return a.start_line != b.start_line && a.start_line != 0 && b.start_line != 0;
}

/// Whether a point has a part in rates.
constexpr bool is_counted(std::uint32_t /*line*/) noexcept { return true; }
constexpr bool is_counted(const function& /*key*/) noexcept { return true; }
constexpr bool is_counted(const code_region& key) noexcept { return (key.index & code_region::other_instances) == 0; }
constexpr bool is_counted(const condition& key) noexcept { return !key.unreachable; }
constexpr bool is_counted(const branch& key) noexcept { return !key.unreachable && !key.folded; }

}  // namespace covkit::detail
