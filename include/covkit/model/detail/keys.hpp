// How the keys of each column are ordered, and how two keys of one identity become one.
// Every `unite` is commutative and associative, which is what makes merging so.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <tuple>

#include <covkit/model/file_view.hpp>

namespace covkit::detail {

constexpr std::uint32_t line_of(std::uint32_t line) noexcept { return line; }
constexpr std::uint32_t line_of(const function& key) noexcept { return key.start_line; }
constexpr std::uint32_t line_of(const branch& key) noexcept { return key.line; }
constexpr std::uint32_t line_of(const condition& key) noexcept { return key.line; }

constexpr bool precedes(std::uint32_t a, std::uint32_t b) noexcept { return a < b; }
constexpr bool precedes(const branch& a, const branch& b) noexcept {
  if (a.line != b.line) return a.line < b.line;
  if (a.block != b.block) return a.block < b.block;
  return a.id != b.id ? a.id < b.id : !b.text.empty() && a.text < b.text;
}
constexpr bool precedes(const condition& a, const condition& b) noexcept {
  return std::tie(a.line, a.group_size, a.index, b.sense) < std::tie(b.line, b.group_size, b.index, a.sense);
}
/// The order in which functions are stored and written. Their identity is the name alone.
constexpr bool precedes(const function& a, const function& b) noexcept {
  return a.start_line != b.start_line ? a.start_line < b.start_line : a.name < b.name;
}

constexpr bool same_identity(std::uint32_t a, std::uint32_t b) noexcept { return a == b; }
constexpr bool same_identity(const function& a, const function& b) noexcept { return a.name == b.name; }
constexpr bool same_identity(const branch& a, const branch& b) noexcept {
  return a.line == b.line && a.block == b.block && a.id == b.id && a.text.size() == b.text.size() &&
         (a.text.empty() || a.text == b.text);
}
constexpr bool same_identity(const condition& a, const condition& b) noexcept {
  return a.line == b.line && a.group_size == b.group_size && a.index == b.index && a.sense == b.sense;
}

constexpr void unite(std::uint32_t& /*into*/, std::uint32_t /*other*/) noexcept {}
constexpr void unite(branch& into, const branch& other) noexcept {
  into.kind = std::max(into.kind, other.kind);
  into.evaluated |= other.evaluated;
  into.unreachable |= other.unreachable;
}
/// May leave `into` borrowing the other's text.
constexpr void unite(condition& into, const condition& other) noexcept {
  into.unreachable |= other.unreachable;
  if (!other.text.empty() && (into.text.empty() || other.text < into.text)) into.text = other.text;
}
constexpr void unite(function& into, const function& other) noexcept {
  if (into.start_line == 0 || (other.start_line != 0 && other.start_line < into.start_line)) {
    into.start_line = other.start_line;
  }
  into.end_line = std::max(into.end_line, other.end_line);
  into.side = static_cast<side>(static_cast<unsigned>(into.side) | static_cast<unsigned>(other.side));
}

constexpr bool starts_differ(const function& a, const function& b) noexcept {
  return a.start_line != b.start_line && a.start_line != 0 && b.start_line != 0;
}

/// Whether a point has a part in totals.
template <class Key>
constexpr bool is_counted(const Key& key) noexcept {
  if constexpr (requires { key.unreachable; }) {
    return !key.unreachable;
  } else {
    return true;
  }
}

}  // namespace covkit::detail
