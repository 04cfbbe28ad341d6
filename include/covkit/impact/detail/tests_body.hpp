// The definitions for tests.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/impact/detail/function_query.hpp>
#include <covkit/impact/detail/test_picker.hpp>
#include <covkit/impact/tests.hpp>
#include <covkit/model/test_set.hpp>

namespace covkit {
namespace detail::impact {

inline error unknown_file(const coverage& data, std::string_view root, std::string_view path) {
  std::string message = concat("the coverage has no file ", printable(path));
  const auto files = data.files();
  const auto namesake = std::find_if(files.begin(), files.end(),
                                     [&](const file_view& file) { return base_name(file.path) == base_name(path); });
  if (namesake != files.end()) message += concat(", but it has ", printable(shown_name(root, namesake->path)));
  return {error_code::argument, std::move(message)};
}

}  // namespace detail::impact

COVKIT_API result<test_selection> tests_of_lines(const coverage& data, std::string_view path, line_range lines,
                                                 std::string_view root) {
  COVKIT_ASSIGN(const coverage whole, detail::impact::indexed(data));
  const std::vector<const file_view*> records = detail::impact::records_of(whole, root, path);
  if (records.empty()) return detail::impact::unknown_file(whole, root, path);
  detail::impact::test_picker picker(whole);
  bool outside = false;
  bool measured = false;
  for (const file_view* file : records) {
    outside |= picker.add_lines(*file, lines.first, lines.last);
    const auto at = std::lower_bound(file->lines.keys.begin(), file->lines.keys.end(), lines.first);
    measured |= at != file->lines.keys.end() && *at <= lines.last;
  }
  test_selection chosen = picker.take();
  if (!measured) chosen.notes.push_back({std::string(path), lines.first, "no code is measured here"});
  if (outside) chosen.notes.push_back({std::string(path), lines.first, "this code ran outside any test"});
  return chosen;
}

COVKIT_API result<test_selection> tests_of_function(const coverage& data, std::string_view name) {
  COVKIT_ASSIGN(const coverage whole, detail::impact::indexed(data));
  const detail::impact::function_query query(name);
  detail::impact::test_picker picker(whole);
  bool outside = false;
  bool found = false;
  for (const file_view& file : whole.files()) {
    for (std::size_t i = 0; i < file.functions.size(); ++i) {
      if (!query.matches(file.functions.keys[i].name)) continue;
      found = true;
      outside |= picker.add(file, detail::function_points{}, i);
    }
  }
  if (!found) return error{error_code::argument, "the coverage has no function " + detail::excerpt(name)};
  test_selection chosen = picker.take();
  if (outside) chosen.notes.push_back({.message = "this function ran outside any test"});
  return chosen;
}

COVKIT_API result<coverage> covered_by(const coverage& data, std::string_view test) {
  struct storage : detail::coverage_records {
    coverage points;
    std::deque<std::vector<std::uint64_t>> counts;
  };
  const auto made = std::make_shared<storage>();
  COVKIT_ASSIGN(made->points, detail::impact::indexed(data));
  const std::span<const std::string> names = made->points.tests();
  const auto at = std::lower_bound(names.begin(), names.end(), test);
  if (at == names.end() || *at != test) return error{error_code::argument, "there is no test " + detail::excerpt(test)};
  const auto number = static_cast<std::size_t>(at - names.begin());
  for (const file_view& file : made->points.files()) {
    file_view& own = made->files.emplace_back(file);
    own.tests = nullptr;
    own.test_name = *at;
    detail::for_each_kind([&](auto kind) {
      std::vector<std::uint64_t>& counts = made->counts.emplace_back(kind.of(file).size());
      for (std::size_t i = 0; i < counts.size(); ++i) counts[i] = tests_of(file, kind.id, i).contains(number) ? 1 : 0;
      kind.of(own).counts = counts;
    });
  }
  return coverage(made);
}

}  // namespace covkit
