// What a snapshot stores of each key, in the order of its columns.
//
// Every struct is taken apart by a structured binding, so a member that is added to the model does not compile until
// it has a place here. Version 1 is fixed, so that place is a new kind of section.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <covkit/model/detail/keys.hpp>
#include <covkit/model/detail/point_kinds.hpp>

namespace covkit::detail::snapshots {

/// The first field is always the line.
template <class Key>
constexpr auto fields_of(Key& key) noexcept {
  using plain = std::remove_const_t<Key>;
  if constexpr (std::is_same_v<plain, std::uint32_t>) {
    return std::tie(key);
  } else if constexpr (std::is_same_v<plain, function>) {
    auto& [name, start_line, end_line, runs_on, start_column] = key;
    return std::tie(start_line, start_column, end_line, runs_on, name);
  } else if constexpr (std::is_same_v<plain, branch>) {
    // Whether a decision was reached differs from run to run, so `evaluated` is stored with the counts.
    auto& [line, block, id, kind, evaluated, unreachable, text, range, sense, folded] = key;
    auto& [start, end, more_lines] = range;
    return std::tie(line, block, id, kind, sense, unreachable, folded, start, end, more_lines, text);
  } else if constexpr (std::is_same_v<plain, condition>) {
    auto& [line, group_size, index, sense, unreachable, text, range] = key;
    auto& [start, end, more_lines] = range;
    return std::tie(line, group_size, index, sense, unreachable, start, end, more_lines, text);
  } else if constexpr (std::is_same_v<plain, code_region>) {
    auto& [line, start_column, end_line, end_column, index] = key;
    return std::tie(line, start_column, end_line, end_column, index);
  } else {
    static_assert(std::is_same_v<plain, line_checksum>);
    auto& [line, text] = key;
    return std::tie(line, text);
  }
}

/// What a record's head holds of a file_view. Its other members are tables, and the per-test index.
template <class View>
constexpr auto facts_of(View& file) noexcept {
  auto& [path, test_name, revision, lines, functions, branches, conditions, checksums, dialect, executed_only, regions,
         tests] = file;
  return std::tie(path, test_name, revision, dialect, executed_only);
}

/// Calls `visit` with the index of each field in turn, as a constant.
template <class Key, class Visit>
void for_each_field(Visit&& visit) {
  using fields = decltype(fields_of(std::declval<Key&>()));
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    (visit(std::integral_constant<std::size_t, Index>()), ...);
  }(std::make_index_sequence<std::tuple_size_v<fields>>());
}

template <class Key, std::size_t Index>
using field_type = std::remove_cvref_t<std::tuple_element_t<Index, decltype(fields_of(std::declval<Key&>()))>>;

/// The largest number that a field of this type may hold.
template <class Field>
inline constexpr std::uint64_t largest = std::numeric_limits<Field>::max();
template <>
inline constexpr std::uint64_t largest<side> = static_cast<std::uint64_t>(side::both);
template <>
inline constexpr std::uint64_t largest<branch_kind> = static_cast<std::uint64_t>(branch_kind::exception);
template <>
inline constexpr std::uint64_t largest<branch_sense> = static_cast<std::uint64_t>(branch_sense::when_false);
template <>
inline constexpr std::uint64_t largest<tracefile_dialect> = static_cast<std::uint64_t>(tracefile_dialect::lcov2_2);

/// Whether each key comes strictly after the one before it.
template <class Key>
bool is_in_order(std::span<const Key> keys) noexcept {
  bool ordered = true;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    if constexpr (std::is_same_v<Key, line_checksum>) {
      ordered &= keys[i - 1].line < keys[i].line;
    } else {
      ordered &= precedes(keys[i - 1], keys[i]);
    }
  }
  return ordered;
}

}  // namespace covkit::detail::snapshots
