// Merging raw profiles into an indexed one, from files to a file, beside llvm-profdata 22 if that is installed.
//
// The argument is the percentage of each input's functions that no other input has. At 0 all inputs
// are runs of one binary; at 25 they are test programs over one library; at 100 they share nothing.
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <covkit/format/llvm/indexed_writer.hpp>
#include <covkit/format/llvm/raw_writer.hpp>
#include <covkit/io/detail/system.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/load/profile.hpp>

namespace profile_merge_benchmark {

using covkit::detail::concat;

constexpr std::size_t inputs = 48;
constexpr std::size_t functions = 6000;

covkit::result<void> write_input(const std::string& path, std::size_t input, std::size_t own_percent) {
  covkit::profile_merger merger;
  for (std::size_t i = 0; i < functions; ++i) {
    const std::size_t owner = i % 100 < own_percent ? input + 1 : 0;
    const std::string name =
        concat("_ZN7library6detail", i * 7919, "_", owner,
               "ISt6vectorINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESaIS8_EEE", std::string(i % 60, 'x'));
    const std::vector<std::uint64_t> counts(1 + i % 4, (i + input) % 5 == 0 ? i : 0);
    COVKIT_TRY(merger.put({.name = name, .hash = 24, .counters = counts}));
  }
  COVKIT_TRY(merger.finish());
  return covkit::write_file(
      path, [&](covkit::output_ref out) { return covkit::llvm::write_raw(merger.take(), out, {.for_llvm = 22}); });
}

/// Times merge(folder, output), which says whether it worked.
template <class Merge>
void time_merge(benchmark::State& state, const Merge& merge) {
  const std::filesystem::path root =
      std::filesystem::temp_directory_path() / concat("covkit-profiles-", covkit::detail::process_id());
  const std::string folder = covkit::detail::path_text(root / "runs");
  bool works = static_cast<bool>(covkit::detail::create_folders(folder));
  for (std::size_t i = 0; i < inputs && works; ++i) {
    works =
        static_cast<bool>(write_input(concat(folder, '/', i, ".profraw"), i, static_cast<std::size_t>(state.range(0))));
  }
  for ([[maybe_unused]] auto step : state) {
    if (works && merge(folder, folder + ".profdata")) continue;
    state.SkipWithError("the merge failed");
    break;
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(inputs * functions));
  std::filesystem::remove_all(root);
}

void merge_raw_profiles(benchmark::State& state) {
  time_merge(state, [](const std::string& folder, const std::string& output) {
    const auto merged = covkit::load_profile({folder});
    return merged && covkit::write_file(output, [&](covkit::output_ref out) {
             return covkit::llvm::write_indexed(*merged, out, {.for_llvm = 22});
           });
  });
}

// NOLINTNEXTLINE(bugprone-command-processor): the peer is a program
bool run(const std::string& command) { return std::system(command.c_str()) == 0; }

void merge_raw_profiles_with_llvm(benchmark::State& state) {
  if (!run("command -v llvm-profdata-22 >/dev/null")) {
    state.SkipWithError("llvm-profdata-22 is not installed");
    return;
  }
  time_merge(state, [](const std::string& folder, const std::string& output) {
    return run(concat("llvm-profdata-22 merge '", folder, "' -o '", output, '\''));
  });
}

BENCHMARK(merge_raw_profiles)->Arg(0)->Arg(25)->Arg(100)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(merge_raw_profiles_with_llvm)->Arg(0)->Arg(25)->Arg(100)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace profile_merge_benchmark
