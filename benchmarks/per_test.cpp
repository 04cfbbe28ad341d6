// Indexing a made-up suite, and asking it. The argument is its number of tests.
#include <cstdint>
#include <random>
#include <string>

#include <benchmark/benchmark.h>

#include <covkit/algorithm/merge.hpp>
#include <covkit/impact/suite.hpp>
#include <covkit/impact/tests.hpp>
#include <covkit/model/file_builder.hpp>

namespace per_test_benchmark {

/// The program has 1,000 functions of ten lines, and a test runs one in 25.
covkit::coverage suite(std::int64_t tests) {
  std::mt19937 random(1);
  covkit::merger sum;
  covkit::file_builder builder;
  for (std::int64_t test = 0; test < tests; ++test) {
    const std::string name = "test" + std::to_string(test);
    builder.start({.path = "a.cpp", .test_name = name});
    for (std::uint32_t function = 0; function < 1000; ++function) {
      if (random() % 25 != 0) continue;
      for (std::uint32_t line = 1; line <= 10; ++line) builder.add_line(10 * function + line, 1);
    }
    if (const auto view = builder.finish(); !view || !sum.put(**view)) return {};
  }
  return sum.take();
}

void index_the_tests(benchmark::State& state) {
  const covkit::coverage named = suite(state.range(0));
  while (state.KeepRunning()) {
    if (covkit::index_tests(named).empty()) return state.SkipWithError("cannot make the suite");
  }
}
BENCHMARK(index_the_tests)->Arg(1000)->Arg(10'000);

void find_the_tests_of_a_line(benchmark::State& state) {
  const covkit::coverage data = covkit::index_tests(suite(state.range(0)));
  while (state.KeepRunning()) {
    if (!covkit::tests_of_lines(data, "a.cpp", {5000, 5000})) return state.SkipWithError("cannot ask");
  }
}
BENCHMARK(find_the_tests_of_a_line)->Arg(1000)->Arg(10'000);

void find_a_minimal_set_of_tests(benchmark::State& state) {
  const covkit::coverage data = covkit::index_tests(suite(state.range(0)));
  while (state.KeepRunning()) {
    if (!covkit::minimal_tests(data)) return state.SkipWithError("cannot ask");
  }
}
BENCHMARK(find_a_minimal_set_of_tests)->Arg(1000)->Arg(10'000);

}  // namespace per_test_benchmark
