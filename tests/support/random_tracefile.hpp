// Random tracefiles with every kind of record, few enough names that they overlap, and a plain
// tally of what they say, for property tests.
#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>

#include <covkit/core/detail/text.hpp>
#include <covkit/model/coverage.hpp>

namespace testing {

/// Counts by "path test kind identity".
using point_counts = std::map<std::string, std::uint64_t>;

inline point_counts counts_of(const covkit::coverage& data) {
  using covkit::detail::concat;
  point_counts counts;
  for (const covkit::file_view& file : data.files()) {
    const auto add = [&](const auto& column, const auto& identity) {
      for (std::size_t i = 0; i < column.size(); ++i) {
        counts[concat(file.path, ' ', file.test_name, ' ', identity(column.keys[i]))] += column.counts[i];
      }
    };
    add(file.lines, [](std::uint32_t line) { return concat("line ", line); });
    add(file.functions, [](const covkit::function& key) { return concat("function ", key.name); });
    add(file.branches,
        [](const covkit::branch& key) { return concat("branch ", key.line, ',', key.block, ',', key.id); });
    add(file.conditions,
        [](const covkit::condition& key) { return concat("condition ", key.line, key.sense ? 't' : 'f', key.index); });
  }
  return counts;
}

class tracefile_maker {
 public:
  explicit tracefile_maker(unsigned seed) : random_(seed) {}

  std::string next() {
    std::string text;
    for (std::uint64_t sections = 1 + below(5); sections != 0; --sections) {
      const std::string path = covkit::detail::concat(below(2) == 0 ? "/src/" : "/tests/", below(2), ".c");
      const std::string test = below(3) == 0 ? "unit" : "";
      text += covkit::detail::concat("TN:", test, "\nSF:", path, below(4) == 0 ? "\nVER:1\n" : "\n");
      // Short sections beside long ones reach the merger's queue.
      for (std::uint64_t records = below(2) == 0 ? 2 : 250; records != 0; --records)
        text += record(covkit::detail::concat(path, ' ', test, ' '));
      text += "end_of_record\n";
      named_branches_.clear();
    }
    return text;
  }

  /// The sum of everything that next() has given.
  const point_counts& expected() const { return expected_; }

 private:
  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }

  std::string record(const std::string& file) {
    using covkit::detail::concat;
    const std::uint64_t line = 1 + below(150);
    const std::uint64_t count = below(3) == 0 ? 0 : below(std::uint64_t{1} << 40);
    const std::uint64_t kind = below(8);
    if (kind < 3) {
      expected_[concat(file, "line ", line)] += count;
      return concat("DA:", line, ',', count, below(9) == 0 ? concat(",sum", line) : "", '\n');
    }
    if (kind == 3) {
      const std::string name = concat("function_with_a_name_of_some_length<", line % 20, ", int>");
      expected_[concat(file, "function ", name)] += count;
      const std::uint64_t start = line % 20 / 2 + 1;
      if (below(40) == 0) return concat("FNL:7,", start, "\nFNA:7,", count, ',', name, '\n');
      return concat("FN:", start, below(9) == 0 ? ",30," : ",", name, "\nFNDA:", count, ',', name, '\n');
    }
    if (kind == 4) {
      const char sense = below(2) == 0 ? 't' : 'f';
      expected_[concat(file, "condition ", line, sense, 1)] += count;
      const char* const texts[] = {"a, b", "c", "1"};
      return concat("MCDC:", line, below(9) == 0 ? ",U2," : ",2,", sense, ',', count, ",1,", texts[below(3)], '\n');
    }
    const char* const marks[] = {"", "", "", "e", "f", "U"};
    // Block 1 has named branches, which go by their position in the section.
    const char* const names[] = {"a", "f(x, y)"};
    const std::uint64_t block = below(3) / 2;
    const std::uint64_t id = block == 0 ? below(2) : named_branches_[line]++;
    expected_[concat(file, "branch ", line, ',', block, ',', id)] += count;
    return concat("BRDA:", line, ',', marks[below(6)], block, ',', block == 0 ? concat(id) : names[below(2)], ',',
                  count == 0 && below(2) == 0 ? "-" : concat(count), '\n');
  }

  std::mt19937_64 random_;
  point_counts expected_;
  std::map<std::uint64_t, std::uint64_t> named_branches_;  // How many each line has so far.
};

}  // namespace testing
