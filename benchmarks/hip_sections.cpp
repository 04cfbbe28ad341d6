// Merging snapshots of one device image, beside the bare add kernel over the same counters.
//
// The argument is the number of counters per function. Rates count counters and uniform counters only.
#include <cstdint>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <covkit/format/hip/section_reader.hpp>
#include <covkit/format/hip/section_sums.hpp>
#include <covkit/profile/merger.hpp>

namespace hip_sections_benchmark {

using covkit::detail::append_word;

constexpr std::size_t functions = 4096;
constexpr std::size_t devices = 64;

/// What was copied from one device. Every snapshot has buffers of its own.
struct snapshot {
  std::string data;
  std::string counters;
  std::string uniform;
  std::string names;

  covkit::hip::sections_view view() const {
    const std::uint64_t middle = data.size() + counters.size();
    return {{.counters = {data.size(), middle},
             .data = {0, data.size()},
             .uniform_counters = {middle, middle + uniform.size()}},
            data,
            counters,
            uniform,
            names};
  }
};

/// With `uneven`, each device has entered other functions, so the wave sizes in the records differ.
std::vector<snapshot> make_snapshots(const benchmark::State& state, bool uneven) {
  const auto each = static_cast<std::size_t>(state.range(0));
  std::vector<std::string> names(functions);
  for (std::size_t i = 0; i < functions; ++i) names[i] = "kernel" + std::to_string(i);
  std::vector<snapshot> all(devices);
  for (std::size_t device = 0; device < devices; ++device) {
    snapshot& one = all[device];
    one.names = covkit::detail::llvm_profile::encode_name_table(names);
    for (std::size_t i = 0; i < functions; ++i) {
      const std::uint64_t counters = 72 * (functions - i) + 8 * each * i;
      const std::uint64_t wave_size = uneven && (i + device) % 7 == 0 ? 0 : 64;
      const std::uint64_t record[] = {covkit::detail::md5_prefix(names[i]),
                                      i,
                                      counters,
                                      counters + 8 * each * functions,
                                      0,
                                      0,
                                      0,
                                      each,
                                      wave_size << 16};
      for (const std::uint64_t word : record) append_word(one.data, word);
      for (std::size_t k = 0; k < each; ++k) append_word<std::uint64_t>(one.counters, wave_size * (k + device));
    }
    one.uniform = one.counters;
  }
  return all;
}

template <class Add>
void time_snapshots(benchmark::State& state, const std::vector<snapshot>& all, const Add& add) {
  for ([[maybe_unused]] auto step : state) {
    for (const snapshot& one : all) add(one);
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(2 * devices * all[0].counters.size()));
}

void sections_bare_add(benchmark::State& state) {
  const std::vector<snapshot> all = make_snapshots(state, false);
  std::vector<std::uint64_t> counts(all[0].counters.size() / 8);
  std::vector<std::uint64_t> uniform(counts.size());
  time_snapshots(state, all, [&](const snapshot& one) {
    benchmark::DoNotOptimize(covkit::counters::add(counts, covkit::counters_view(one.counters)));
    benchmark::DoNotOptimize(covkit::counters::add(uniform, covkit::counters_view(one.uniform)));
  });
}

void sections_summed(benchmark::State& state) {
  const std::vector<snapshot> all = make_snapshots(state, true);
  auto sums = covkit::hip::section_sums::create(all[0].view());
  time_snapshots(state, all, [&](const snapshot& one) {
    if (!sums->add(one.counters, one.uniform)) state.SkipWithError("the sum failed");
    benchmark::ClobberMemory();
  });
}

void sections_through_merger(benchmark::State& state, bool uneven) {
  covkit::profile_merger merger;
  time_snapshots(state, make_snapshots(state, uneven), [&](const snapshot& one) {
    if (!merger.add(covkit::hip::section_reader(one.view()))) state.SkipWithError("the merge failed");
  });
}

BENCHMARK(sections_bare_add)->Arg(4)->Arg(16)->Arg(64);
BENCHMARK(sections_summed)->Arg(4)->Arg(16)->Arg(64);
BENCHMARK_CAPTURE(sections_through_merger, same_records, false)->Arg(4)->Arg(16)->Arg(64);
BENCHMARK_CAPTURE(sections_through_merger, other_wave_sizes, true)->Arg(4)->Arg(16)->Arg(64);

}  // namespace hip_sections_benchmark
