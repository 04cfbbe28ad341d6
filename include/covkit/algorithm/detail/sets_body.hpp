// The definitions for sets.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include <covkit/algorithm/detail/revision_register.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/algorithm/sets.hpp>
#include <covkit/model/detail/point_filter.hpp>

namespace covkit {
namespace detail::sets {

/// Whether a point stays, by its own count and by the other side's, which may lack it.
using rule = bool (*)(std::uint64_t own, std::optional<std::uint64_t> other);

/// Looks up the counts of one record.
class count_finder {
 public:
  explicit count_finder(const file_view& file) : file_(file) {
    for (std::size_t i = 0; i < file.functions.size(); ++i) {
      functions_.emplace(file.functions.keys[i].name, file.functions.counts[i]);
    }
  }

  /// Functions are in order of their lines, but pair by name.
  std::optional<std::uint64_t> operator()(const function& key) {
    const auto found = functions_.find(key.name);
    return found == functions_.end() ? std::nullopt : std::optional(found->second);
  }

  /// The keys of each kind must be asked for in order.
  template <class Key>
  std::optional<std::uint64_t> operator()(const Key& key) {
    const column_view<Key>& column = column_of<Key>(file_);
    std::size_t& at = column_of<Key>(positions_).at;
    while (at < column.size() && precedes(column.keys[at], key)) ++at;
    if (at == column.size() || !same_identity(column.keys[at], key)) return std::nullopt;
    return column.counts[at];
  }

 private:
  template <class Key>
  struct position {
    std::size_t at = 0;
  };

  file_view file_;
  per_kind<position> positions_;
  std::unordered_map<std::string_view, std::uint64_t> functions_;
};

/// Puts what stays of each record of `own`, beside the record of `other` with the same path and test name.
inline result<void> put_selected(const coverage& own, const coverage& other, rule stays, merger& into,
                                 const warning_handler& on_warning = {}) {
  warning unpaired{warning_kind::test_names_differ,
                   "the other side has this file only under other test names, so none of its points pair; forget the "
                   "test names first",
                   {},
                   0};
  columns kept;
  for (const file_view& file : own.files()) {
    const auto twins = other.find(file.path);
    const auto twin = std::partition_point(twins.begin(), twins.end(),
                                           [&](const file_view& each) { return each.test_name < file.test_name; });
    const bool paired = twin != twins.end() && twin->test_name == file.test_name;
    if (!paired && !twins.empty() && unpaired.count++ == 0) unpaired.where.file = file.path;
    count_finder count_in_twin(paired ? *twin : file_view{});
    const auto keeps = [&](const auto& key, std::uint64_t count) { return stays(count, count_in_twin(key)); };
    COVKIT_TRY(into.put(keep_points(file, kept, keeps)));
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

COVKIT_API result<coverage> intersect(const coverage& left, const coverage& right, const warning_handler& on_warning) {
  const auto shared = [](std::uint64_t, std::optional<std::uint64_t> other) { return other.has_value(); };
  COVKIT_TRY(detail::sets::check_revisions(left, right));
  merger sum(on_warning);
  COVKIT_TRY(detail::sets::put_selected(left, right, shared, sum, on_warning));
  COVKIT_TRY(detail::sets::put_selected(right, left, shared, sum));
  return sum.take();
}

COVKIT_API result<coverage> subtract(const coverage& left, const coverage& right, const warning_handler& on_warning) {
  const auto absent = [](std::uint64_t, std::optional<std::uint64_t> other) { return !other; };
  COVKIT_TRY(detail::sets::check_revisions(left, right));
  merger rest;
  COVKIT_TRY(detail::sets::put_selected(left, right, absent, rest, on_warning));
  return rest.take();
}

COVKIT_API result<coverage> subtract_covered(const coverage& left, const coverage& right) {
  const auto only_left = [](std::uint64_t own, std::optional<std::uint64_t> other) {
    return own != 0 && other.value_or(0) == 0;
  };
  COVKIT_TRY(detail::sets::check_revisions(left, right));
  merger rest;
  COVKIT_TRY(detail::sets::put_selected(forget_test_names(left), forget_test_names(right), only_left, rest));
  return rest.take();
}

COVKIT_API result<coverage> subtract_counts(const coverage& left, const coverage& right) {
  COVKIT_TRY(detail::sets::check_revisions(left, right));
  const coverage now = forget_test_names(left);
  const coverage before = forget_test_names(right);
  merger rest;
  detail::columns copied;
  for (const file_view& file : now.files()) {
    const auto twins = before.find(file.path);
    detail::sets::count_finder count_in_twin(twins.empty() ? file_view{} : twins.front());
    const file_view lessened = detail::keep_points(file, copied, [](const auto&) { return true; });
    detail::for_each_kind([&](auto kind) {
      auto& column = kind.of(copied);
      for (std::size_t i = 0; i < column.size(); ++i) {
        column.counts[i] -= std::min(column.counts[i], count_in_twin(column.keys[i]).value_or(0));
      }
    });
    COVKIT_TRY(rest.put(lessened));
  }
  return rest.take();
}

}  // namespace covkit
