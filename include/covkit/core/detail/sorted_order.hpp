// Sorting for the places where it takes little of the time. They share one instance of std::sort, which is slow to
// compile.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <covkit/core/detail/function_ref.hpp>

namespace covkit::detail {

/// The positions below `count`, in the order of their items. Equal items keep their order.
inline std::vector<std::size_t> sorted_order(std::size_t count, function_ref<bool(std::size_t, std::size_t)> precedes) {
  std::vector<std::size_t> order(count);
  bool sorted = true;
  for (std::size_t i = 1; i < count; ++i) {
    order[i] = i;
    sorted = sorted && !precedes(i, i - 1);
  }
  const auto earlier = [&](std::size_t a, std::size_t b) { return a < b ? !precedes(b, a) : precedes(a, b); };
  if (!sorted) std::sort(order.data(), order.data() + count, earlier);
  return order;
}

template <class Item, class Precedes>
void sort_by(std::vector<Item>& items, const Precedes& precedes) {
  std::vector<std::size_t> order =
      sorted_order(items.size(), [&](std::size_t a, std::size_t b) { return precedes(items[a], items[b]); });
  // Follows each cycle of the permutation, which needs no second array.
  for (std::size_t first = 0; first < order.size(); ++first) {
    for (std::size_t at = first, from = 0; (from = std::exchange(order[at], at)) != first && from != at; at = from) {
      std::swap(items[at], items[from]);
    }
  }
}

/// The order in which threads should take work: a large item that starts last would leave the others idle.
template <class SizeOf>
std::vector<std::size_t> largest_first(std::size_t count, const SizeOf& size_of) {
  std::vector<std::size_t> sizes(count);
  for (std::size_t i = 0; i < count; ++i) sizes[i] = static_cast<std::size_t>(size_of(i));
  return sorted_order(count, [&](std::size_t a, std::size_t b) { return sizes[a] > sizes[b]; });
}

}  // namespace covkit::detail
