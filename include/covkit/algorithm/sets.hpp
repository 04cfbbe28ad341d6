// Set operations on the points of two coverages: lines, functions, branches and conditions.
//
// Results owe nothing to their inputs. As in merging, two different versions or line checksums for one source
// file are an error, since its line numbers then mean different things.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include <covkit/algorithm/merge.hpp>

namespace covkit {
namespace detail::sets {

/// Whether a point stays, by its own count and by the other side's, which may lack it.
using rule = bool (*)(std::uint64_t own, std::optional<std::uint64_t> other);

template <class Key>
void select(column_view<Key> own, column_view<Key> other, rule stays, column<Key>& into) {
  for (std::size_t i = 0, at = 0; i < own.size(); ++i) {
    while (at < other.size() && precedes(other.keys[at], own.keys[i])) ++at;
    const bool shared = at < other.size() && same_identity(other.keys[at], own.keys[i]);
    if (stays(own.counts[i], shared ? std::optional(other.counts[at]) : std::nullopt))
      into.push(own.keys[i], own.counts[i]);
  }
}

/// Functions are in order of their lines, but pair by name.
inline void select(column_view<function> own, column_view<function> other, rule stays, column<function>& into) {
  std::unordered_map<std::string_view, std::optional<std::uint64_t>> counts;
  for (std::size_t i = 0; i < other.size(); ++i) counts.emplace(other.keys[i].name, other.counts[i]);
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (stays(own.counts[i], counts[own.keys[i].name])) into.push(own.keys[i], own.counts[i]);
  }
}

inline columns select(const file_view& own, const file_view& other, rule stays) {
  columns kept;
  select(own.lines, other.lines, stays, kept.lines);
  select(own.functions, other.functions, stays, kept.functions);
  select(own.branches, other.branches, stays, kept.branches);
  select(own.conditions, other.conditions, stays, kept.conditions);
  for (const line_checksum& checksum : own.checksums) {
    if (std::binary_search(kept.lines.keys.begin(), kept.lines.keys.end(), checksum.line))
      kept.checksums.push_back(checksum);
  }
  return kept;
}

/// Puts what stays of each record of `own`, beside the record of `other` with the same path and test name.
inline result<void> put_selected(const coverage& own, const coverage& other, rule stays, merger& into,
                                 const warning_handler& on_warning = {}) {
  warning unpaired{warning_kind::test_names_differ,
                   "the other side has this file only under other test names, so none of its points pair; forget the "
                   "test names first",
                   {},
                   0};
  for (const file_view& file : own.files()) {
    const auto twins = other.find(file.path);
    const auto twin = std::partition_point(twins.begin(), twins.end(),
                                           [&](const file_view& each) { return each.test_name < file.test_name; });
    const bool paired = twin != twins.end() && twin->test_name == file.test_name;
    if (!paired && !twins.empty() && unpaired.count++ == 0) unpaired.where.file = file.path;
    COVKIT_TRY(into.put(select(file, paired ? *twin : file_view{}, stays).view(file)));
  }
  if (unpaired.count != 0 && on_warning) on_warning(unpaired);
  return {};
}

inline result<void> check_revisions(const coverage& left, const coverage& right) {
  revision_register revisions;
  for (const file_view& file : left.files()) COVKIT_TRY(revisions.check(file));
  for (const file_view& file : right.files()) COVKIT_TRY(revisions.check(file));
  return {};
}

}  // namespace detail::sets

/// The points that both sides have, with their counts added. As in lcov, only records of one test name pair.
inline result<coverage> intersect(const coverage& left, const coverage& right, const warning_handler& on_warning = {}) {
  const auto shared = [](std::uint64_t, std::optional<std::uint64_t> other) { return other.has_value(); };
  COVKIT_TRY(detail::sets::check_revisions(left, right));
  merger sum(on_warning);
  COVKIT_TRY(detail::sets::put_selected(left, right, shared, sum, on_warning));
  COVKIT_TRY(detail::sets::put_selected(right, left, shared, sum));
  return sum.take();
}

/// The points of `left` that `right` does not have, whatever the counts. Only records of one test name pair.
inline result<coverage> subtract(const coverage& left, const coverage& right, const warning_handler& on_warning = {}) {
  const auto absent = [](std::uint64_t, std::optional<std::uint64_t> other) { return !other; };
  COVKIT_TRY(detail::sets::check_revisions(left, right));
  merger rest;
  COVKIT_TRY(detail::sets::put_selected(left, right, absent, rest, on_warning));
  return rest.take();
}

/// The points that `left` hit and `right` did not, such as what only one test suite reaches. Each side is summed
/// over its test names, and the result has none.
inline result<coverage> subtract_covered(const coverage& left, const coverage& right) {
  const auto only_left = [](std::uint64_t own, std::optional<std::uint64_t> other) {
    return own != 0 && other.value_or(0) == 0;
  };
  COVKIT_TRY(detail::sets::check_revisions(left, right));
  merger rest;
  COVKIT_TRY(detail::sets::put_selected(forget_test_names(left), forget_test_names(right), only_left, rest));
  return rest.take();
}

}  // namespace covkit
