// From an instrumented binary to lines, over the sample data. The binary is small, so this shows the cost of a
// function and of a region, and not that of memory.
#include <string>

#include <benchmark/benchmark.h>

#include <covkit/format/llvm/indexed_reader.hpp>
#include <covkit/io/input_file.hpp>
#include <covkit/profile/merger.hpp>
#include <covkit/resolve/coverage_reader.hpp>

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
    covkit::llvm::coverage_reader files(*mapping, profile);
    for (auto file = files.next(); file && *file != nullptr; file = files.next()) benchmark::DoNotOptimize(*file);
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(mapping->size()));
}
BENCHMARK(resolve_coverage_mapping);

}  // namespace llvm_coverage_benchmark
