// Writing, merging and searching snapshots of a made-up project. The argument is its number of files.
#include <cstdint>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <covkit/algorithm/merge.hpp>
#include <covkit/format/snapshot/reader.hpp>
#include <covkit/format/snapshot/writer.hpp>
#include <covkit/load/loader.hpp>
#include <covkit/load/snapshot.hpp>
#include <covkit/model/file_builder.hpp>

namespace snapshot_benchmark {

std::string path_of(std::int64_t file) { return "src/file" + std::to_string(file) + ".cpp"; }

/// It has a million lines, however many files share them.
covkit::coverage project(std::int64_t files) {
  const auto lines = static_cast<std::uint32_t>(1'000'000 / files);
  covkit::merger sum;
  covkit::file_builder builder;
  for (std::int64_t file = 0; file < files; ++file) {
    const std::string path = path_of(file);
    builder.start({.path = path});
    for (std::uint32_t line = 1; line <= lines; ++line) {
      builder.add_line(line, line % 300);
      if (line % 3 == 0) builder.add(covkit::branch{.line = line}, line % 7);
    }
    if (const auto view = builder.finish(); !view || !sum.put(**view)) return {};
  }
  return sum.take();
}

std::string snapshot_of(const covkit::coverage& data) {
  std::string bytes;
  return covkit::snapshot::write(data, bytes) ? bytes : std::string();
}

void write_snapshot(benchmark::State& state) {
  const covkit::coverage data = project(state.range(0));
  while (state.KeepRunning()) {
    if (snapshot_of(data).empty()) return state.SkipWithError("cannot write the snapshot");
  }
}
BENCHMARK(write_snapshot)->Arg(500)->UseRealTime();

void merge_16_snapshots(benchmark::State& state) {
  const std::string bytes = snapshot_of(project(state.range(0)));
  const std::vector<covkit::input> shards(16, {.name = "shard", .bytes = bytes});
  while (state.KeepRunning()) {
    if (!covkit::load(shards, {}, {covkit::formats::snapshot()})) return state.SkipWithError("cannot merge");
  }
}
BENCHMARK(merge_16_snapshots)->Arg(500)->UseRealTime();

void open_snapshot_and_read_one_file(benchmark::State& state) {
  const std::string bytes = snapshot_of(project(state.range(0)));
  const std::string path = path_of(state.range(0) / 3);
  while (state.KeepRunning()) {
    covkit::snapshot::reader reader(bytes);
    if (!reader.find(path) || !reader.next()) return state.SkipWithError("cannot read the file");
  }
}
BENCHMARK(open_snapshot_and_read_one_file)->Arg(500)->Arg(200'000);

}  // namespace snapshot_benchmark
