// Reading the reports of other languages and tools. Each is a real sample whose files are repeated under other names,
// to about 4 and 40 MB. Small files are the hard case, since the work for each file weighs most.
#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#ifdef __GLIBC__
#include <malloc.h>
#endif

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
  /// The part that is repeated starts after the first `head`, and ends before the last `tail`.
  std::string_view head;
  std::string_view tail;
  std::string_view separator;
  /// Each copy has its number after this part of a path. If it is empty, all copies are of the same files.
  std::string_view name;
};

std::string repeat(std::string_view whole, const recipe& how, std::size_t copies) {
  const std::size_t start = whole.find(how.head) + how.head.size();
  const std::size_t end = whole.rfind(how.tail);
  std::string text(whole.substr(0, start));
  for (std::size_t copy = 0; copy < copies; ++copy) {
    std::string part(whole.substr(start, end - start));
    for (std::size_t at = 0; !how.name.empty() && (at = part.find(how.name, at)) != std::string::npos;) {
      part.insert(at += how.name.size(), std::to_string(copy));
    }
    text.append(copy == 0 ? "" : how.separator).append(part);
  }
  return text.append(whole.substr(end));
}

#ifdef __GLIBC__
/// The most that the reader holds between records.
template <class Reader>
double heap_kilobytes(const std::string& text) {
  const auto in_use = [] {
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
  };
  const std::size_t before = in_use();
  std::size_t most = before;
  Reader from(text);
  std::size_t records = 0;
  for (auto file = from.next(); file && *file != nullptr; file = from.next()) {
    if (std::has_single_bit(++records)) most = std::max(most, in_use());  // Asking walks the heap.
  }
  return static_cast<double>(most - before) / 1000;
}
#endif

template <class Reader>
void read_all(benchmark::State& state, const std::string& sample, std::initializer_list<recipe> parts) {
  const auto source = covkit::input_file::open(COVKIT_SOURCE_DIR "/tests/data/languages/" + sample);
  if (!source) return state.SkipWithError("cannot open the sample");
  std::string text(source->bytes());
  const std::size_t copies = static_cast<std::size_t>(state.range(0)) * 1'000'000 / text.size();
  for (const recipe& each : parts) text = repeat(text, each, copies);
  while (state.KeepRunning()) {
    for (Reader from(text);;) {
      const auto file = from.next();
      if (!file) return state.SkipWithError("cannot read the report");
      if (*file == nullptr) break;
    }
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(text.size()));
#ifdef __GLIBC__
  state.counters["heap_kB"] = heap_kilobytes<Reader>(text);
#endif
}

void read_go(benchmark::State& state) {
  read_all<covkit::go::reader>(state, "go/cover.out", {{"mode: set\n", "\n", "\n", "org/grade"}});
}
BENCHMARK(read_go)->Arg(4)->Arg(40)->Unit(benchmark::kMillisecond);

/// As -coverpkg writes them: the input grows, and the result does not.
void read_go_copies(benchmark::State& state) {
  read_all<covkit::go::reader>(state, "go/cover.out", {{"mode: set\n", "\n", "\n", ""}});
}
BENCHMARK(read_go_copies)->Arg(4)->Arg(40)->Unit(benchmark::kMillisecond);

void read_jacoco(benchmark::State& state) {
  read_all<covkit::jacoco::reader>(state, "jacoco/jacoco.xml", {{"name=\"till\">", "</report>", "", "example/till"}});
}
BENCHMARK(read_jacoco)->Arg(4)->Arg(40)->Unit(benchmark::kMillisecond);

void read_istanbul(benchmark::State& state) {
  read_all<covkit::istanbul::reader>(state, "istanbul/coverage-final.json", {{"{", "}", ",", "/project"}});
}
BENCHMARK(read_istanbul)->Arg(4)->Arg(40)->Unit(benchmark::kMillisecond);

void read_llvm_json(benchmark::State& state) {
  read_all<covkit::llvm_json::reader>(
      state, "llvm-json/instances.json",
      {{"\"files\":[", "],\"functions\":[", ",", "/project"}, {"\"functions\":[", "],\"totals\"", ",", "/project"}});
}
BENCHMARK(read_llvm_json)->Arg(4)->Arg(40)->Unit(benchmark::kMillisecond);

void read_gcovr(benchmark::State& state) {
  read_all<covkit::gcovr::reader>(state, "gcovr/coverage.json", {{"[", "]", ",", "\"src"}});
}
BENCHMARK(read_gcovr)->Arg(4)->Arg(40)->Unit(benchmark::kMillisecond);

void read_coveragepy(benchmark::State& state) {
  read_all<covkit::coveragepy::reader>(state, "coveragepy/coverage.json",
                                       {{"\"files\": {", "}, \"totals\"", ",", "stock"}});
}
BENCHMARK(read_coveragepy)->Arg(4)->Arg(40)->Unit(benchmark::kMillisecond);

}  // namespace languages_benchmark
