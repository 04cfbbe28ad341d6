// How each kind of counter merges. --coverage writes only sums and sets of bits; the rest come from
// -fprofile-generate, and their numbering and size changed over the releases.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <covkit/core/counters.hpp>
#include <covkit/format/gcov/detail/records.hpp>

namespace covkit::detail::gcov {

inline constexpr std::uint32_t arc_counters = 0;
inline constexpr std::uint32_t condition_counters = 8;
inline constexpr std::uint32_t path_counters = 9;
/// gcov and the compiler read counters as signed.
inline constexpr std::uint64_t largest_counter = largest_count / 2;

enum class counter_rule : std::uint8_t {
  unknown,
  sum,
  /// Per site: the sum of some values, which may be negative, and how many there were.
  average,
  bits,
  /// The order in which a function was first called, or 0.
  earliest,
  /// Per site, up to GCC 9: the commonest value, its lead over all others, and the total.
  majority,
  /// Up to GCC 6: the last value, then the same three for the difference between values.
  majority_of_steps,
  /// Per site, in GCC 10: the total, then four pairs of value and count.
  four_values,
  /// Per site, since GCC 11: the total, the number of pairs, then the pairs.
  value_lists,
};

inline counter_rule rule_for(std::uint32_t kind, const header& file) noexcept {
  if (!file.since(7) && kind == 4) return counter_rule::majority_of_steps;
  switch (!file.since(7) && kind > 4 ? kind - 1 : kind) {
    case 0:
    case 1:
    case 2: return counter_rule::sum;
    case 3:
    case 4:
      if (file.since(11)) return counter_rule::value_lists;
      return file.since(10) ? counter_rule::four_values : counter_rule::majority;
    case 5: return counter_rule::average;
    case 6: return counter_rule::bits;
    case 7: return counter_rule::earliest;
    case 8: return file.since(14) ? counter_rule::bits : counter_rule::unknown;
    case 9: return file.since(15) ? counter_rule::bits : counter_rule::unknown;
    default: return counter_rule::unknown;
  }
}

/// Counters per site, where that is fixed.
constexpr std::size_t site_size(counter_rule rule) noexcept {
  switch (rule) {
    case counter_rule::average: return 2;
    case counter_rule::majority: return 3;
    case counter_rule::majority_of_steps: return 4;
    case counter_rule::four_values: return 9;
    default: return 1;
  }
}

/// Nothing if the lists do not fill the counters exactly.
inline std::optional<std::size_t> count_value_lists(std::span<const std::uint64_t> counters) noexcept {
  std::size_t sites = 0;
  for (; !counters.empty(); ++sites) {
    if (counters.size() < 2 || counters[1] > (counters.size() - 2) / 2) return std::nullopt;
    counters = counters.subspan(2 + 2 * static_cast<std::size_t>(counters[1]));
  }
  return sites;
}

/// Merges blocks of counters, with one weight for the second of each two.
class counter_merger {
 public:
  using source = std::span<const std::uint64_t>;
  using target = std::span<std::uint64_t>;

  explicit counter_merger(std::uint64_t weight) noexcept : weight_(weight) {}

  bool saturated() const noexcept { return saturated_; }

  /// For every known rule but value_lists. The blocks have one size, a multiple of the rule's site_size.
  void merge(counter_rule rule, target into, source from) noexcept {
    if (rule == counter_rule::sum) return add_all(into, from);
    if (rule == counter_rule::bits) return counters::bit_or(into, from);
    const std::size_t size = site_size(rule);
    for (std::size_t at = 0; at < into.size(); at += size) {
      merge_site(rule, into.subspan(at, size), from.subspan(at, size));
    }
  }

  /// Both are well formed, with as many sites; or `first` is empty, which stands for sites without values.
  void merge_value_lists(source first, source second, std::vector<std::uint64_t>& out) {
    constexpr std::array<std::uint64_t, 2> blank = {0, 0};
    out.clear();
    while (!second.empty()) {
      const source ours = first.empty() ? source(blank) : take_list(first);
      const source theirs = take_list(second);
      const std::size_t site = out.size();
      out.insert(out.end(), ours.begin(), ours.end());
      bool lossy = false;
      for (std::size_t at = 2; at < theirs.size(); at += 2) lossy |= !list_value(out, site, theirs[at], theirs[at + 1]);
      out[site] = add_totals(ours[0], theirs[0], lossy);
    }
  }

  /// sum + weight * count, stopping at `most`.
  std::uint64_t add(std::uint64_t sum, std::uint64_t count, std::uint64_t most = largest_counter) noexcept {
    if (sum <= most && (count == 0 || weight_ <= (most - sum) / count)) return sum + weight_ * count;
    saturated_ = true;
    return most;
  }

 private:
  void add_all(target into, source from) noexcept {
    counters::add(into, from, weight_);
    for (std::uint64_t& sum : into) {
      saturated_ |= sum > largest_counter;
      sum = std::min(sum, largest_counter);
    }
  }

  void merge_site(counter_rule rule, target into, source from) noexcept {
    if (rule == counter_rule::average) {
      into[0] += weight_ * from[0];
      into[1] = add(into[1], from[1]);
    } else if (rule == counter_rule::earliest) {
      if (from[0] != 0 && (into[0] == 0 || from[0] < into[0])) into[0] = from[0];
    } else if (rule == counter_rule::four_values) {
      merge_four_values(into, from);
    } else {
      merge_majority(into.last(3), from.last(3));
    }
  }

  void merge_majority(target into, source from) noexcept {
    const std::uint64_t lead = add(0, from[1]);
    if (into[0] == from[0]) {
      into[1] = add(into[1], from[1]);
    } else if (lead > into[1]) {
      into[0] = from[0];
      into[1] = lead - into[1];
    } else {
      into[1] -= lead;
    }
    into[2] = add(into[2], from[2]);
  }

  void merge_four_values(target into, source from) noexcept {
    bool lossy = false;
    for (std::size_t at = 1; at < from.size(); at += 2) {
      if (from[at + 1] == 0) continue;
      const target pair = find_pair(into.subspan(1), from[at]);
      if (pair[0] == from[at]) {
        pair[1] = add(pair[1], from[at + 1]);
        continue;
      }
      const std::uint64_t count = add(0, from[at + 1]);
      lossy |= pair[1] != 0;
      if (count > pair[1]) pair[0] = from[at];
      pair[1] = count > pair[1] ? count : pair[1] - count;
    }
    into[0] = add_totals(into[0], from[0], lossy);
  }

  /// Adds a value to the list at the end of `out`. Returns false if the list was full, and a value was lost.
  bool list_value(std::vector<std::uint64_t>& out, std::size_t site, std::uint64_t value, std::uint64_t count) {
    constexpr std::size_t longest_list = 32;
    const std::size_t listed = std::min(out.size() - site - 2, 2 * longest_list);
    const target pair = find_pair(target(out).subspan(site + 2, listed), value);
    if (!pair.empty() && pair[0] == value) {
      pair[1] = add(pair[1], count);
      return true;
    }
    count = add(0, count);
    if (out[site + 1] < longest_list) {
      ++out[site + 1];
      out.insert(out.end(), {value, count});
      return true;
    }
    // As in GCC: the rarest value loses one, and gives way if it is then rarer than the new one.
    if (pair[1] != 0) --pair[1];
    if (pair[1] < count) {
      pair[0] = value;
      pair[1] = count;
    }
    return false;
  }

  /// The pair with this value, or else the first with the lowest count.
  static target find_pair(target pairs, std::uint64_t value) noexcept {
    target rarest;
    for (std::size_t at = 0; at < pairs.size(); at += 2) {
      if (pairs[at] == value) return pairs.subspan(at, 2);
      if (rarest.empty() || pairs[at + 1] < rarest[1]) rarest = pairs.subspan(at, 2);
    }
    return rarest;
  }

  /// A negative total says that values were lost.
  std::uint64_t add_totals(std::uint64_t ours, std::uint64_t theirs, bool lossy) noexcept {
    const std::uint64_t total = add(magnitude(ours), magnitude(theirs));
    return lossy || is_negative(ours) || is_negative(theirs) ? 0 - total : total;
  }

  static source take_list(source& rest) noexcept {
    const source list = rest.first(2 + 2 * static_cast<std::size_t>(rest[1]));
    rest = rest.subspan(list.size());
    return list;
  }

  std::uint64_t weight_;
  bool saturated_ = false;
};

}  // namespace covkit::detail::gcov
