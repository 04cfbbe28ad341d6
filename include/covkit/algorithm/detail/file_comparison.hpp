// The steps from a coverage to the files of a comparison.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/comparison.hpp>
#include <covkit/algorithm/detail/changed_coverage.hpp>
#include <covkit/algorithm/detail/merged_files.hpp>
#include <covkit/core/detail/numbering.hpp>
#include <covkit/model/detail/point_kinds.hpp>

namespace covkit::detail {

inline void note_kinds(const file_view& file, point_kind_set& kinds) {
  for_each_kind([&](auto kind) {
    if (kind.of(file).size() != 0) kinds.insert(kind.id);
  });
}

namespace differential {

/// Over the test names. `paths`, unless it is empty, has a new path for each record.
inline result<coverage> summed(const coverage& data, std::span<const std::string_view> paths) {
  merged_files sum;
  sum.add_tests(coverage_access::roster(data));
  for (std::size_t i = 0; i < data.files().size(); ++i) {
    file_view file = data.files()[i];
    file.test_name = {};
    if (!paths.empty()) file.path = paths[i];
    COVKIT_TRY(sum.put(file, {}));
  }
  return std::move(sum).take({}, {});
}

/// One record per source file, also where two tools spell its path in two ways.
inline result<coverage> one_record_each(const coverage& data, std::string_view root) {
  std::vector<std::string> identities;
  for (const file_view& file : data.files()) identities.push_back(comparable_path(root, file.path));
  first_positions spellings;
  std::vector<std::string_view> paths;
  bool has_one_each = true;
  for (std::size_t i = 0; i < identities.size(); ++i) {
    const std::size_t first = spellings.add(identities[i], i);
    paths.push_back(data.files()[first].path);
    has_one_each = has_one_each && first == i && data.files()[i].test_name.empty();
  }
  if (has_one_each) return data;
  return summed(data, paths);
}

/// As if there were no base.
template <class Key>
std::vector<category> categorize(column_view<Key> points, const file_patch& change) {
  std::vector<category> categories(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (adds_line(change, line_of(points.keys[i]))) {
      categories[i] = points.counts[i] != 0 ? category::new_covered : category::new_uncovered;
    } else {
      categories[i] = points.counts[i] != 0 ? category::included_covered : category::included_uncovered;
    }
  }
  return categories;
}

template <class Key>
void count_categories(column_view<Key> points, const std::vector<category>& categories, category_counts& counts) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (is_counted(points.keys[i])) ++counts[categories[i]];
  }
}

/// A function record counts as an instance, since `functions` is for those that are written.
template <class Kind>
category_counts& counts_of_records(Kind, compared_file& file) noexcept {
  return Kind::id == point_kind::functions ? file.counts.instances : Kind::of(file.counts);
}

/// `against_base(file, written)` may correct the categories of the points, and those of the functions as they are
/// written, before they are counted.
template <class AgainstBase>
compared_file compare_file(const file_view& now, const file_patch& change, std::string_view root,
                           const AgainstBase& against_base) {
  compared_file file{now, shown_name(root, now.path), {}, change.edits};
  for_each_kind([&](auto kind) { kind.of(file) = categorize(kind.of(now), change); });
  file.written = group_functions(now.functions);
  std::vector<category> written = categorize(file.written.view(), change);
  against_base(file, written);
  for_each_kind([&](auto kind) { count_categories(kind.of(now), kind.of(file), counts_of_records(kind, file)); });
  count_categories(file.written.view(), written, file.counts.functions);
  if (now.executed_only) file.counts = {};
  return file;
}

}  // namespace differential
}  // namespace covkit::detail
