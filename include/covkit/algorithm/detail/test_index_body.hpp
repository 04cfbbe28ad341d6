// The definitions for test_index.hpp.
#pragma once

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <covkit/algorithm/detail/merged_files.hpp>
#include <covkit/algorithm/test_index.hpp>
#include <covkit/model/detail/merged_tests.hpp>

namespace covkit {

COVKIT_API coverage index_tests(const coverage& data) {
  const auto files = data.files();
  if (std::all_of(files.begin(), files.end(), [](const file_view& file) { return file.test_name.empty(); }))
    return data;
  detail::merged_files sum;
  sum.add_tests(detail::coverage_access::roster(data));
  std::unordered_map<std::string_view, detail::tested_points> tests;
  for (file_view file : files) {
    if (const std::string_view name = std::exchange(file.test_name, {}); !name.empty()) {
      const auto [at, fresh] = tests.try_emplace(name);
      if (fresh) at->second = detail::all_of_one_test(name);
      file.tests = &at->second;
    }
    static_cast<void>(sum.put(file, {}));  // The records of one coverage agree on revisions.
  }
  return std::move(sum).take({}, {});
}

}  // namespace covkit
