// Loading a Callgrind profile, and analysing the two shapes that defeat a walk over paths.
#include <cstdint>
#include <string>

#include <benchmark/benchmark.h>

#include <covkit/calls/coverage.hpp>
#include <covkit/calls/merge.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/format/callgrind/reader.hpp>

namespace call_graph_benchmark {

std::string named(const char* stem, std::int64_t number) { return covkit::detail::concat(stem, number); }

std::string call(const std::string& caller, const std::string& callee) {
  return "fn=" + caller + "\ncfn=" + callee + "\ncalls=1 0\n0 1\n";
}

covkit::call_graph load(const std::string& text, bool drop_positions) {
  covkit::call_merger sum({.drop_positions = drop_positions});
  benchmark::DoNotOptimize(covkit::copy(covkit::callgrind::reader(text), sum));
  return sum.take();
}

// As from --dump-instr=yes: a line for each instruction.
void load_call_profile(benchmark::State& state) {
  std::string text = "positions: instr line\nevents: Ir\n";
  for (std::int64_t f = 0; f < 5000; ++f) {
    text += named("fn=(", f) + named(") function_", f) + "\n0x401000 10 1\n";
    for (std::int64_t i = 0; i < 100; ++i)
      text += named("+", 1 + (i * f) % 7) + named(i % 4 == 0 ? " +1 " : " * ", f) + '\n';
    text += named("cfn=(", f / 2) + ")\ncalls=3 0x402000 20\n* * 1500\n";
  }
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(load(text, state.range(0) != 0));
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(text.size()));
}
BENCHMARK(load_call_profile)->ArgName("drop_positions")->Arg(0)->Arg(1);

void analyse(benchmark::State& state, const std::string& body) {
  const covkit::call_graph graph = load("events: Ir\n" + body, true);
  for ([[maybe_unused]] auto round : state) {
    const covkit::call_flow flow = *covkit::call_flow::of(graph);
    benchmark::DoNotOptimize(covkit::call_coverage(flow, *flow.find("f0"), covkit::call_direction::called));
  }
  state.SetComplexityN(state.range(0));
}

void analyse_call_hub(benchmark::State& state) {
  std::string body;
  for (std::int64_t i = 0; i < state.range(0); ++i) {
    body += call("f0", named("caller", i)) + call(named("caller", i), "hub") + call("hub", named("callee", i));
  }
  analyse(state, body);
}
BENCHMARK(analyse_call_hub)->Arg(2250)->Arg(4500)->Arg(9000)->Arg(18000)->Complexity(benchmark::oN);

void analyse_call_chain(benchmark::State& state) {
  std::string body;
  for (std::int64_t i = 0; i < state.range(0); ++i) body += call(named("f", i), named("f", i + 1));
  analyse(state, body);
}
BENCHMARK(analyse_call_chain)->Arg(10000)->Arg(100000)->Complexity(benchmark::oN);

}  // namespace call_graph_benchmark
