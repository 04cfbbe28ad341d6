// The one list of the kinds of point.
//
// Every type that has something for each kind gives those members the same names: `lines`, `functions` and so on.
// Code that treats all kinds alike goes through for_each_kind(), so a type or an overload that lacks a kind does not
// compile:
//
//   for_each_kind([&](auto kind) { kind.of(sum) += kind.of(part); });
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include <covkit/model/file_view.hpp>

namespace covkit::detail {

struct line_points {
  using key = std::uint32_t;
  static constexpr point_kind id = point_kind::lines;
  static constexpr std::string_view singular = "line";
  static constexpr std::string_view plural = "lines";
  static constexpr auto& of(auto& all) noexcept { return all.lines; }
};

struct function_points {
  using key = function;
  static constexpr point_kind id = point_kind::functions;
  static constexpr std::string_view singular = "function";
  static constexpr std::string_view plural = "functions";
  static constexpr auto& of(auto& all) noexcept { return all.functions; }
};

struct branch_points {
  using key = branch;
  static constexpr point_kind id = point_kind::branches;
  static constexpr std::string_view singular = "branch";
  static constexpr std::string_view plural = "branches";
  static constexpr auto& of(auto& all) noexcept { return all.branches; }
};

struct condition_points {
  using key = condition;
  static constexpr point_kind id = point_kind::conditions;
  static constexpr std::string_view singular = "condition";
  static constexpr std::string_view plural = "conditions";
  static constexpr auto& of(auto& all) noexcept { return all.conditions; }
};

struct region_points {
  using key = code_region;
  static constexpr point_kind id = point_kind::regions;
  static constexpr std::string_view singular = "region";
  static constexpr std::string_view plural = "regions";
  static constexpr auto& of(auto& all) noexcept { return all.regions; }
};

/// In the order in which reports show them.
template <class Visit>
constexpr void for_each_kind(Visit&& visit) {
  visit(line_points{});
  visit(function_points{});
  visit(branch_points{});
  visit(condition_points{});
  visit(region_points{});
}

/// An `Item<Key>` for each kind.
template <template <class> class Item>
struct per_kind {
  Item<std::uint32_t> lines;
  Item<function> functions;
  Item<branch> branches;
  Item<condition> conditions;
  Item<code_region> regions;
};

/// The member of `all` for the kind whose keys are of type Key.
template <class Key>
constexpr auto& column_of(auto& all) noexcept {
  if constexpr (std::is_same_v<Key, std::uint32_t>) {
    return all.lines;
  } else if constexpr (std::is_same_v<Key, function>) {
    return all.functions;
  } else if constexpr (std::is_same_v<Key, branch>) {
    return all.branches;
  } else if constexpr (std::is_same_v<Key, condition>) {
    return all.conditions;
  } else {
    static_assert(std::is_same_v<Key, code_region>);
    return all.regions;
  }
}

}  // namespace covkit::detail
