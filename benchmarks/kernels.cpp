// Each counter kernel beside a plain loop and memcpy, in cache (16 KiB a side) and out of it (128 MiB).
#include <cstring>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <covkit/core/counters.hpp>

namespace kernel_benchmarks {

template <class Work>
void add_benchmark(const std::string& name, Work work) {
  const auto run = [work](benchmark::State& state) {
    const auto size = static_cast<std::size_t>(state.range(0)) / 8;
    std::vector<std::uint64_t> sums(size, 1);
    const std::vector<char> input(8 * size + 1, 0);
    for ([[maybe_unused]] auto round : state) {
      work(sums.data(), input.data() + 1, size);  // Misaligned, as counters in a file may be.
      benchmark::DoNotOptimize(sums.data());
      benchmark::ClobberMemory();
    }
    state.SetBytesProcessed(state.iterations() * state.range(0));
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->Arg(16 << 10)->Arg(128 << 20);
}

/// What one would write without covkit: `step` is applied to each pair, as the compiler sees fit.
template <class Step>
void add_plain_loop(const std::string& name, Step step) {
  add_benchmark(name + "/plain_loop", [step](std::uint64_t* sums, const char* from, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) {
      std::uint64_t value = 0;
      std::memcpy(&value, from + 8 * i, 8);
      step(sums[i], value);
    }
  });
}

bool register_all() {
  using covkit::detail::add_count;
  using word = std::uint64_t;
  add_benchmark("kernel/memcpy", [](word* to, const char* from, std::size_t size) { std::memcpy(to, from, 8 * size); });
  add_plain_loop("kernel/add", [](word& sum, word value) { add_count(sum, value); });
  add_plain_loop("kernel/add_weighted", [](word& sum, word value) {
    add_count(sum, value > covkit::largest_count / 3 ? covkit::largest_count : 3 * value);
  });
  add_plain_loop("kernel/or", [](word& sum, word value) { sum |= value; });
  add_benchmark("kernel/count_nonzero/plain_loop", [](word* values, const char*, std::size_t size) {
    std::size_t found = 0;
    for (std::size_t i = 0; i < size; ++i) found += values[i] != 0 ? 1 : 0;
    benchmark::DoNotOptimize(found);
  });
  std::vector<covkit::detail::kernel_set> sets;
  covkit::detail::for_each_kernel_set([&](const covkit::detail::kernel_set& each) { sets.push_back(each); });
  for (const covkit::detail::kernel_set& set : sets) {
    const std::string name(set.name);
    add_benchmark("kernel/add/" + name, set.add);
    add_benchmark("kernel/add_weighted/" + name,
                  [set](word* sums, const char* from, std::size_t size) { set.add_weighted(sums, from, size, 3); });
    add_benchmark("kernel/or/" + name, [set](word* sums, const char* from, std::size_t size) {
      set.bit_or(reinterpret_cast<unsigned char*>(sums), from, 8 * size);
    });
    add_benchmark("kernel/count_nonzero/" + name, [set](word*, const char* from, std::size_t size) {
      benchmark::DoNotOptimize(set.count_nonzero(from, size));
    });
  }
  return true;
}

const bool registered = register_all();

}  // namespace kernel_benchmarks
