// The per-test index of an LLVM program, against what each test's counters say.
#include <map>
#include <random>
#include <set>

#include <covkit/impact/tests.hpp>
#include <covkit/load.hpp>

#include "support/coverage.hpp"
#include "support/made_programs.hpp"

namespace load_llvm_tests_test {

using namespace covkit;
using namespace testing;
using detail::concat;
using test_names = std::set<std::string>;

constexpr std::uint64_t last_line = 12;

/// Functions that start on one line are the instances of a template. Each has a region on some of the later lines,
/// which it shares with other templates, as the functions of one macro do.
struct instance {
  std::string name;
  /// Where its regions start. The first spans the others.
  numbers lines;
};

std::vector<instance> random_instances(std::mt19937& random) {
  std::vector<instance> all;
  for (int i = 0; i < 7; ++i) {
    instance& each = all.emplace_back(instance{concat('f', i), {1 + random() % 3}});
    for (std::uint64_t line = 5; line < last_line; ++line) {
      if (random() % 2 == 0) each.lines.push_back(line);
    }
  }
  return all;
}

std::string program_of(const std::vector<instance>& instances) {
  std::vector<made_function> functions;
  for (const auto& [name, lines] : instances) {
    std::vector<numbers> regions{{head::counter(0), lines[0], 1, last_line - lines[0], 2}};
    for (std::size_t i = 1; i < lines.size(); ++i)
      regions.push_back({head::counter(i), lines[i] - lines[i - 1], 3, 0, 9});
    functions.push_back({name, 7, {regions}});
  }
  return program("A", functions);
}

test_names tests_at(const file_view& file, point_kind kind, std::size_t point) {
  test_names names;
  for (const std::string_view name : tests_of(file, kind, point).names()) names.emplace(name);
  return names;
}

TEST_CASE("per test: each line and region has the tests that ran it, where instances differ and functions overlap") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const std::vector<instance> instances = random_instances(random);
    const std::string binary = program_of(instances);
    // By the line of a region, and then by that of its template.
    std::map<std::uint64_t, std::map<std::uint64_t, test_names>> of_regions;
    std::map<std::uint32_t, test_names> of_lines;
    std::vector<std::string> profiles(9);
    std::vector<input> inputs{{.name = "app", .bytes = binary}};
    for (std::string& bytes : profiles) {
      const std::string test = concat('t', inputs.size());
      std::vector<made_counts> run;
      for (const auto& [name, lines] : instances) {
        const bool ran = random() % 3 == 0;
        numbers& counters = run.emplace_back(made_counts{{}, name}).counters;
        for (const std::uint64_t line : lines) {
          counters.push_back(ran && (counters.empty() || random() % 4 != 0) ? 1 : 0);
          test_names& tests = of_regions[line][lines[0]];
          if (counters.back() != 0) tests.insert(test);
        }
      }
      bytes = raw(seed % 2 == 0 ? "A" : "another", run);
      const coverage alone = must(load({inputs[0], {.name = test, .bytes = bytes}}));
      const column_view<std::uint32_t> lines = alone.files()[0].lines;
      for (std::size_t i = 0; i < lines.size(); ++i) {
        if (lines.counts[i] != 0) of_lines[lines.keys[i]].insert(test);
      }
      inputs.push_back({.name = test, .bytes = bytes, .test_name = test});
    }

    const coverage all = must(load(inputs, {.index_tests = true}));
    const file_view& file = all.files()[0];
    for (std::size_t i = 0; i < file.lines.size(); ++i) {
      CHECK(tests_at(file, point_kind::lines, i) == of_lines[file.lines.keys[i]]);
    }
    REQUIRE(!file.regions.empty());
    for (std::size_t i = 0; i < file.regions.size(); ++i) {
      if (file.regions.counts[i] == 0) continue;
      const code_region& key = file.regions.keys[i];
      const auto owner = std::next(of_regions[key.line].begin(), key.index & ~code_region::other_instances);
      CHECK(tests_at(file, point_kind::regions, i) == owner->second);
    }
  }
}

TEST_CASE("per test: runs that are too large to keep until the end are solved in turns") {
  const std::string binary = program_of({{"f", {1, 5, 6}}});
  std::vector<std::string> profiles(5);
  std::vector<input> inputs{{.name = "app", .bytes = binary}};
  for (std::size_t i = 0; i < profiles.size(); ++i) {
    numbers counters(std::size_t{3} << 18);
    counters[0] = counters[1 + i % 2] = i + 1;
    profiles[i] = raw("A", {{counters}});
    inputs.push_back({.name = concat(i), .bytes = profiles[i], .test_name = concat(i)});
  }
  const coverage all = must(load(inputs, {.index_tests = true}));
  const file_view& file = all.files()[0];
  REQUIRE(file.regions.size() == 3);
  CHECK(tests_at(file, point_kind::regions, 0) == test_names{"0", "1", "2", "3", "4"});
  CHECK(tests_at(file, point_kind::regions, 1) == test_names{"0", "2", "4"});
  CHECK(tests_at(file, point_kind::regions, 2) == test_names{"1", "3"});
}

}  // namespace load_llvm_tests_test
