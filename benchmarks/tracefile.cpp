// Reading, merging and writing a tracefile, in bytes per second, beside finding its line ends.
// COVKIT_TRACEFILE names a real one; without it, one with the proportions of C++ coverage is made up.
#include <cstdlib>
#include <cstring>
#include <random>
#include <string>

#include <benchmark/benchmark.h>

#include <covkit/algorithm/merge.hpp>
#include <covkit/format/lcov/reader.hpp>
#include <covkit/format/lcov/writer.hpp>
#include <covkit/io/input_file.hpp>

namespace tracefile_benchmarks {

using covkit::detail::concat;

std::string made_up() {
  std::mt19937 random(1);
  std::string text;
  for (int file = 0; file < 200; ++file) {
    const auto name = [&](int i) { return concat("_ZN7testing8internal", std::string(90, 'T'), file, '_', i); };
    text += concat("SF:/src/app/file", file, ".cc\n");
    for (int i = 0; i < 100; ++i) text += concat("FN:", 3 * i + 1, ',', name(i), '\n');
    for (int i = 0; i < 100; ++i) text += concat("FNDA:", random() % 100, ',', name(i), '\n');
    for (int i = 1; i <= 300; ++i) text += concat("DA:", i, ',', random() % 1000, '\n');
    for (int i = 0; i < 200; ++i) text += concat("BRDA:", i / 2 + 1, ",0,", i % 2, ',', random() % 10, '\n');
    text += "end_of_record\n";
  }
  return text;
}

std::string_view tracefile() {
  static const auto file = std::getenv("COVKIT_TRACEFILE") != nullptr
                               ? covkit::input_file::open(std::getenv("COVKIT_TRACEFILE"))
                               : covkit::input_file(made_up());
  return file ? file->bytes() : std::string_view{};
}

/// `work` gives the number of bytes that it went through, or 0 if it failed.
template <class Work>
void measure(benchmark::State& state, Work work) {
  std::size_t bytes = 0;
  for ([[maybe_unused]] auto round : state) bytes += work();
  if (bytes == 0) state.SkipWithError("the tracefile is missing or damaged");
  state.SetBytesProcessed(static_cast<std::int64_t>(bytes));
}

struct discard {
  static covkit::result<void> put(const covkit::file_view& file) {
    benchmark::DoNotOptimize(file.lines.size());
    return {};
  }
  static covkit::result<void> finish() { return {}; }
};

void tracefile_find_line_ends(benchmark::State& state) {
  measure(state, [] {
    for (std::string_view rest = tracefile(); !rest.empty();)
      benchmark::DoNotOptimize(covkit::detail::take_until(rest, '\n'));
    return tracefile().size();
  });
}

void tracefile_read(benchmark::State& state) {
  measure(state, [] { return covkit::copy(covkit::lcov::reader(tracefile()), discard{}) ? tracefile().size() : 0; });
}

void tracefile_merge(benchmark::State& state) {
  covkit::merger sum;
  measure(state, [&] { return covkit::feed(covkit::lcov::reader(tracefile()), sum) ? tracefile().size() : 0; });
}

void tracefile_write(benchmark::State& state) {
  const auto data = covkit::collect(covkit::lcov::reader(tracefile()));
  std::string out;
  measure(state, [&] {
    out.clear();
    return data && covkit::lcov::write(*data, out) ? out.size() : 0;
  });
}

BENCHMARK(tracefile_find_line_ends);
BENCHMARK(tracefile_read);
BENCHMARK(tracefile_merge);
BENCHMARK(tracefile_write);

}  // namespace tracefile_benchmarks
