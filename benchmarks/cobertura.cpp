// Reading and writing Cobertura XML, for a made-up project of 200 files with 500 lines each.
#include <string>

#include <benchmark/benchmark.h>

#include <covkit/algorithm/merge.hpp>
#include <covkit/format/cobertura/reader.hpp>
#include <covkit/format/cobertura/writer.hpp>

namespace cobertura_benchmark {

std::string report() {
  std::string xml = "<coverage>";
  for (int file = 0; file < 200; ++file) {
    xml += "<class filename=\"src/file" + std::to_string(file) + ".py\"><lines>\n";
    for (int line = 1; line <= 500; ++line) {
      xml += "<line number=\"" + std::to_string(line) + "\" hits=\"" + std::to_string(line % 7) + '"';
      xml += line % 5 == 0 ? " branch=\"true\" condition-coverage=\"50% (1/2)\"/>\n" : "/>\n";
    }
    xml += "</lines></class>\n";
  }
  return xml + "</coverage>";
}

void read_cobertura(benchmark::State& state) {
  const std::string xml = report();
  while (state.KeepRunning()) {
    if (!covkit::collect(covkit::cobertura::reader(xml))) return state.SkipWithError("cannot read the report");
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(xml.size()));
}
BENCHMARK(read_cobertura);

void write_cobertura(benchmark::State& state) {
  std::string xml = report();
  const auto data = covkit::collect(covkit::cobertura::reader(xml));
  while (state.KeepRunning()) {
    xml.clear();
    if (!data || !covkit::cobertura::write(*data, xml)) return state.SkipWithError("cannot write the report");
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(xml.size()));
}
BENCHMARK(write_cobertura);

}  // namespace cobertura_benchmark
