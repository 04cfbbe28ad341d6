// Jobs that a careless design makes quadratic. Each runs at two sizes, and beside the plain job that it should equal.
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include <benchmark/benchmark.h>

#include <covkit/io/input_file.hpp>
#include <covkit/load.hpp>

namespace growth_benchmarks {

using covkit::detail::concat;

std::string source_name(std::int64_t i) { return concat("src/module", i % 97, "/sub", i % 1013, "/file_", i, ".cpp"); }

void load_or_skip(benchmark::State& state, const std::vector<covkit::input>& inputs,
                  const covkit::load_options& options) {
  while (state.KeepRunning()) {
    const auto loaded = covkit::load(inputs, options, covkit::formats::all());
    if (!loaded) return state.SkipWithError(to_string(loaded.error()).c_str());
  }
}

void files_and_patterns(benchmark::State& state) {
  std::string text;
  for (std::int64_t i = 0; i < state.range(0); ++i) {
    text += concat("SF:/project/", source_name(i), '\n');
    for (int line = 1; line <= 50; ++line) text += concat("DA:", line, ",1\n");
    text += "end_of_record\n";
  }
  covkit::load_options options{.threads = 1};
  for (std::int64_t i = 0; i < state.range(1); ++i) options.exclude.push_back("*/" + source_name(4 * i));
  load_or_skip(state, {{.name = "a.info", .bytes = text}}, options);
}
BENCHMARK(files_and_patterns)
    ->ArgNames({"files", "patterns"})
    ->Args({2'000, 0})
    ->Args({2'000, 500})
    ->Args({20'000, 0})
    ->Args({20'000, 5'000})
    ->Unit(benchmark::kMillisecond);

/// Notes in one tree and their data in another, as GCOV_PREFIX leaves them. Each object has a stamp of its own.
void moved_data_files(benchmark::State& state) {
  constexpr std::size_t stamp_offset = 8;
  const std::filesystem::path top = std::filesystem::temp_directory_path() / "covkit-moved-data";
  for (const std::string ending : {".gcno", ".gcda"}) {
    const auto sample = covkit::input_file::open(COVKIT_SOURCE_DIR "/tests/data/gcov/gcc-12/main" + ending);
    if (!sample) return state.SkipWithError("cannot read the sample");
    for (std::int64_t i = 0; i < state.range(0); ++i) {
      const std::filesystem::path folder = top / (ending == ".gcno" ? "build" : "data") / concat('p', i);
      std::filesystem::create_directories(folder);
      std::string bytes(sample->bytes());
      for (std::size_t k = 0; k < 4; ++k) bytes[stamp_offset + k] = static_cast<char>((i + 1) >> (8 * k));
      std::ofstream(folder / (state.range(1) != 0 ? "main" + ending : concat('m', i, ending)), std::ios::binary)
          << bytes;
    }
  }
  load_or_skip(state, {{(top / "build").string()}, {(top / "data").string()}}, {.markers = false, .threads = 1});
  std::filesystem::remove_all(top);
}
BENCHMARK(moved_data_files)
    ->ArgNames({"objects", "one_name"})
    ->ArgsProduct({{4'000, 40'000}, {0, 1}})
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);

}  // namespace growth_benchmarks
