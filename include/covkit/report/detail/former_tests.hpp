// Says which tests used to run the lines that lost their coverage. It is short, and JSON has the rest.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/report/detail/wording.hpp>

namespace covkit::detail::reports {

/// "a, b, c and 4 more".
inline std::string first_few(const auto& items, const auto& text_of) {
  constexpr std::size_t most = 3;
  std::string text;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) text += concat(i == 0 ? "" : ", ", text_of(items[i]));
  return items.size() > most ? concat(text, " and ", items.size() - most, " more") : text;
}

/// A sentence for each group of lines. `quote` makes a path or a test's name safe in the format.
inline std::vector<std::string> former_tests(const comparison& data, std::string (*quote)(std::string_view)) {
  constexpr std::size_t most = 10;
  std::vector<std::string> sentences;
  std::size_t left_out = 0;
  for (const compared_file& file : data.files()) {
    for (const lost_lines& lost : file.former_tests) {
      if (sentences.size() == most) {
        left_out += lost.lines.size();
        continue;
      }
      const std::vector<std::uint64_t> zeros(lost.lines.size());
      const std::string ranges = first_few(missed_lines({.lines = {lost.lines, zeros}}), range_text);
      sentences.push_back(concat(lost.lines.size() == 1 ? "Line " : "Lines ", ranges, " of ", quote(file.name),
                                 " used to be run by ", first_few(lost.tests.names(), quote), '.'));
    }
  }
  if (left_out != 0)
    sentences.push_back(concat("The JSON report has the tests of ", counted(left_out, "more line"), '.'));
  return sentences;
}

}  // namespace covkit::detail::reports
