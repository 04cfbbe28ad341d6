// The per-test index as a script, which a page loads when it is first asked about tests.
//
// Rows name the set of tests that ran them by its id, so each set is written once.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <covkit/model/test_set.hpp>
#include <covkit/report/detail/html_page.hpp>

namespace covkit::detail::reports {

/// Lengths in base 36, of tests that are not in the set and that are, by turns.
inline std::string run_lengths(const std::vector<std::size_t>& tests) {
  std::string out;
  const auto put = [&out](std::size_t length) {
    char digits[16];
    if (!out.empty()) out += ' ';
    out.append(digits, std::to_chars(digits, digits + sizeof digits, length, 36).ptr);
  };
  for (std::size_t first = 0, end = 0; first < tests.size(); first = end) {
    while (end < tests.size() && tests[end] - tests[first] == end - first) ++end;
    put(tests[first] - (first == 0 ? 0 : tests[first - 1] + 1));
    put(end - first);
  }
  return out;
}

inline std::string tests_script(const comparison& data) {
  std::string out = "window.covkitTests = {\"names\":[";
  for (const std::string& name : data.tests()) append_all(next_element(out), '\n', json_string(visible(name)));
  out += "],\"files\":[";
  std::map<std::size_t, test_set> sets;
  for (const compared_file& file : data.files()) {
    std::map<std::size_t, std::uint64_t> lines_by_set;
    for (std::size_t i = 0; i < file.now.lines.size(); ++i) {
      const test_set tests = tests_of(file.now, point_kind::lines, i);
      if (!tests.empty() && lines_by_set[tests.id()]++ == 0) sets.emplace(tests.id(), tests);
    }
    next_element(out) += "\n[";
    for (const auto& [id, lines] : lines_by_set) append_all(next_element(out), '[', id, ',', lines, ']');
    out += ']';
  }
  out += "],\"sets\":{";
  for (const auto& [id, tests] : sets)
    append_all(next_element(out), '\n', id, ":\"", run_lengths(tests.numbers()), '"');
  return out + "}};\n";
}

inline std::string tests_page(const site& report) {
  return concat(page_start(report, page_kind::tests, "Tests"), list_start("tests", ""), "[]", list_end);
}

}  // namespace covkit::detail::reports
