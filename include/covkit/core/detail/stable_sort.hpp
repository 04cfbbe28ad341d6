// Stands in for std::stable_sort and std::inplace_merge. With libstdc++ 12, clang 22 reports a
// deprecation inside those, which no pragma here could silence in a user's build.
#pragma once

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace covkit::detail {

/// Merges two neighbouring sorted runs. Of equal items, those of the first run come first.
template <class Iterator, class Less>
void merge_runs(Iterator first, Iterator middle, Iterator last, const Less& less) {
  if (first == middle || middle == last || !less(*middle, *(middle - 1))) return;
  std::vector<std::iter_value_t<Iterator>> left(std::make_move_iterator(first), std::make_move_iterator(middle));
  for (auto next = left.begin(); next != left.end(); ++first) {
    *first = middle != last && less(*middle, *next) ? std::move(*middle++) : std::move(*next++);
  }
}

template <class Iterator, class Less>
void sort_stably(Iterator first, Iterator last, const Less& less) {
  constexpr int short_run = 24;
  if (last - first > short_run) {
    const Iterator middle = first + (last - first) / 2;
    sort_stably(first, middle, less);
    sort_stably(middle, last, less);
    return merge_runs(first, middle, last, less);
  }
  for (Iterator next = first; next != last; ++next) {
    for (Iterator at = next; at != first && less(*at, *(at - 1)); --at) std::iter_swap(at, at - 1);
  }
}

}  // namespace covkit::detail
