// Capturing and merging GCC's output, over the sample data. The files are small, so this shows the cost of a
// function and of an object, and not that of memory.
#include <string>

#include <benchmark/benchmark.h>

#include <covkit/format/gcov/reader.hpp>
#include <covkit/io/input_file.hpp>

namespace gcov_benchmark {

std::string sample(const std::string& name) {
  const auto file = covkit::input_file::open(COVKIT_SOURCE_DIR "/tests/data/gcov/" + name);
  return file ? std::string(file->bytes()) : std::string();
}

void capture_object(benchmark::State& state, const std::string& object) {
  const std::string notes = sample(object + ".gcno");
  const std::string data = sample(object + ".gcda");
  while (state.KeepRunning()) {
    auto counters = covkit::gcov::profile::read(data);
    if (!counters) return state.SkipWithError("cannot read the sample data");
    covkit::gcov::reader files(notes, *std::move(counters));
    for (auto file = files.next(); file && *file != nullptr; file = files.next()) benchmark::DoNotOptimize(*file);
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(notes.size() + data.size()));
}
BENCHMARK_CAPTURE(capture_object, gcc, "gcc-12/objects");
BENCHMARK_CAPTURE(capture_object, clang, "clang-22/objects");

void merge_gcda(benchmark::State& state) {
  const std::string data = sample("gcc-12/objects.gcda");
  covkit::gcov::profile sum;
  while (state.KeepRunning()) {
    const auto run = covkit::gcov::profile::read(data);
    if (!run || !sum.add(*run)) return state.SkipWithError("cannot read the sample data");
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(data.size()));
}
BENCHMARK(merge_gcda);

}  // namespace gcov_benchmark
