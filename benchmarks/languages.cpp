// Reading the reports of other languages and tools. Each is a real sample whose files are repeated under other names,
// to 4 MB. Small files are the hard case, since the work for each file weighs most.
#include <string>
#include <string_view>

#include <benchmark/benchmark.h>

#include <covkit/format/coveragepy/reader.hpp>
#include <covkit/format/gcovr/reader.hpp>
#include <covkit/format/go/reader.hpp>
#include <covkit/format/istanbul/reader.hpp>
#include <covkit/format/jacoco/reader.hpp>
#include <covkit/format/llvm_json/reader.hpp>
#include <covkit/io/input_file.hpp>

namespace languages_benchmark {

struct recipe {
  std::string_view file;
  /// The part that is repeated starts after `head`, and ends before the last `tail`.
  std::string_view head;
  std::string_view tail;
  std::string_view separator;
  /// Each copy has its number after this part of a path.
  std::string_view name;
};

std::string enlarge(const recipe& how) {
  const auto file = covkit::input_file::open(COVKIT_SOURCE_DIR "/tests/data/languages/" + std::string(how.file));
  if (!file) return {};
  const std::string_view whole = file->bytes();
  const std::size_t start = whole.find(how.head) + how.head.size();
  const std::size_t end = whole.rfind(how.tail);
  std::string text(whole.substr(0, start));
  for (int copy = 0; text.size() < 4'000'000; ++copy) {
    std::string part(whole.substr(start, end - start));
    for (std::size_t at = 0; (at = part.find(how.name, at)) != std::string::npos;) {
      part.insert(at += how.name.size(), std::to_string(copy));
    }
    text.append(copy == 0 ? "" : how.separator).append(part);
  }
  return text.append(whole.substr(end));
}

template <class Reader>
void read_all(benchmark::State& state, const recipe& how) {
  const std::string text = enlarge(how);
  while (state.KeepRunning()) {
    for (Reader from(text);;) {
      const auto file = from.next();
      if (!file) return state.SkipWithError("cannot read the report");
      if (*file == nullptr) break;
    }
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(text.size()));
}

void read_go(benchmark::State& state) {
  read_all<covkit::go::reader>(state, {"go/cover.out", "mode: set\n", "\n", "\n", "org/grade"});
}
BENCHMARK(read_go);

void read_jacoco(benchmark::State& state) {
  read_all<covkit::jacoco::reader>(state, {"jacoco/jacoco.xml", "name=\"till\">", "</report>", "", "example/till"});
}
BENCHMARK(read_jacoco);

void read_istanbul(benchmark::State& state) {
  read_all<covkit::istanbul::reader>(state, {"istanbul/coverage-final.json", "{", "}", ",", "/project"});
}
BENCHMARK(read_istanbul);

void read_llvm_json(benchmark::State& state) {
  read_all<covkit::llvm_json::reader>(state, {"llvm-json/instances.json", "[", "],\"type\"", ",", "/project"});
}
BENCHMARK(read_llvm_json);

void read_gcovr(benchmark::State& state) {
  read_all<covkit::gcovr::reader>(state, {"gcovr/coverage.json", "[", "]", ",", "\"src"});
}
BENCHMARK(read_gcovr);

void read_coveragepy(benchmark::State& state) {
  read_all<covkit::coveragepy::reader>(state, {"coveragepy/coverage.json", "\"files\": {", "}, \"totals\"", ",", "stock"});
}
BENCHMARK(read_coveragepy);

}  // namespace languages_benchmark
