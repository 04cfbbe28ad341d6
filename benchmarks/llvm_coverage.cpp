// From an instrumented binary to lines, over the sample data. The binary is small, so this shows the cost of a
// function and of a region, and not that of memory.
//
// The resolver's questions are worth timing on a large program. COVKIT_BENCHMARK_BINARY and COVKIT_BENCHMARK_PROFILE
// name one, and the raw profile of a run.
#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>

#include <covkit/format/llvm/indexed_reader.hpp>
#include <covkit/io/input_file.hpp>
#include <covkit/profile/merger.hpp>
#include <covkit/resolve/coverage_reader.hpp>
#include <covkit/resolve/resolver.hpp>

namespace llvm_coverage_benchmark {

const std::string folder = COVKIT_SOURCE_DIR "/tests/data/mapping/clang-22-mcdc/";

void read_coverage_mapping(benchmark::State& state) {
  const auto binary = covkit::input_file::open(folder + "program");
  if (!binary) return state.SkipWithError("cannot read the sample data");
  while (state.KeepRunning()) benchmark::DoNotOptimize(covkit::llvm::read_mapping(binary->bytes()));
}
BENCHMARK(read_coverage_mapping);

void resolve_coverage_mapping(benchmark::State& state) {
  const auto binary = covkit::input_file::open(folder + "program");
  const auto counts = covkit::input_file::open(folder + "merged.profdata");
  if (!binary || !counts) return state.SkipWithError("cannot read the sample data");
  const auto mapping = covkit::llvm::read_mapping(binary->bytes());
  covkit::profile_merger merger;
  if (!mapping || !merger.add(covkit::llvm::indexed_reader(counts->bytes())) || !merger.finish()) {
    return state.SkipWithError("cannot parse the sample data");
  }
  const covkit::profile profile = merger.take();
  while (state.KeepRunning()) {
    covkit::llvm::coverage_reader files(*mapping, profile, {.regions = state.range(0) != 0});
    for (auto file = files.next(); file && *file != nullptr; file = files.next()) benchmark::DoNotOptimize(*file);
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(mapping->size()));
}
BENCHMARK(resolve_coverage_mapping)->ArgName("regions")->Arg(0)->Arg(1);

struct workload {
  std::string binary_name;
  covkit::input_file binary;
  covkit::input_file profile;
  covkit::llvm::resolver program;
  covkit::llvm::measurement run;

  static covkit::result<workload> open() {
    const auto named = [](const char* variable, const char* sample) {
      const char* const path = std::getenv(variable);
      return path != nullptr ? std::string(path) : folder + sample;
    };
    const std::string name = named("COVKIT_BENCHMARK_BINARY", "program");
    COVKIT_ASSIGN(const auto binary, covkit::input_file::open(name));
    COVKIT_ASSIGN(const auto profile, covkit::input_file::open(named("COVKIT_BENCHMARK_PROFILE", "run1.profraw")));
    COVKIT_ASSIGN(const auto program, covkit::llvm::resolver::prepare({{name, binary.bytes()}}, {.threads = 1}));
    COVKIT_ASSIGN(const auto run, program.measure({{"profile", profile.bytes()}}));
    return workload{name, binary, profile, program, run};
  }
};

std::size_t count_lines(covkit::llvm::file_reader files) {
  std::size_t lines = 0;
  for (auto file = files.next(); file && *file != nullptr; file = files.next()) lines += (*file)->lines.size();
  return lines;
}

template <class Step>
void time_step(benchmark::State& state, const Step& step) {
  static const covkit::result<workload> data = workload::open();
  if (!data) return state.SkipWithError(to_string(data.error()).c_str());
  benchmark::DoNotOptimize(step(*data));  // The first question of a kind builds its index.
  while (state.KeepRunning()) benchmark::DoNotOptimize(step(*data));
}

void resolver_prepare(benchmark::State& state) {
  time_step(state, [](const workload& data) {
    return covkit::llvm::resolver::prepare({{data.binary_name, data.binary.bytes()}}, {.threads = 1});
  });
}
BENCHMARK(resolver_prepare);

void resolver_measure(benchmark::State& state) {
  time_step(state, [](const workload& data) { return data.program.measure({{"profile", data.profile.bytes()}}); });
}
BENCHMARK(resolver_measure);

void resolver_all_files(benchmark::State& state) {
  time_step(state, [](const workload& data) { return count_lines(data.run.all()); });
}
BENCHMARK(resolver_all_files);

void resolver_executed(benchmark::State& state) {
  time_step(state, [](const workload& data) { return count_lines(data.run.executed()); });
}
BENCHMARK(resolver_executed);

/// The file with the median number of lines.
void resolver_one_file(benchmark::State& state) {
  std::vector<std::pair<std::size_t, std::string>> files;
  time_step(state, [&](const workload& data) {
    if (files.empty()) {
      for (const std::string& path : data.program.paths()) files.emplace_back(count_lines(data.run.file(path)), path);
      std::sort(files.begin(), files.end());
      state.SetLabel(files[files.size() / 2].second);
    }
    return count_lines(data.run.file(files[files.size() / 2].second));
  });
}
BENCHMARK(resolver_one_file);

}  // namespace llvm_coverage_benchmark
