// The libFuzzer entry points. COVKIT_FUZZ_TARGET picks a target; without it the targets are listed.
// If COVKIT_FUZZ_SEEDS names a folder, the target's seeds are copied there first.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "fuzz/seeds.hpp"

namespace {

const fuzz::target* chosen = nullptr;

void copy_seeds(const std::string& folder) {
  std::size_t number = 0;
  for (const std::string& seed : fuzz::seed_files(*chosen)) {
    testing::must(covkit::write_file(covkit::detail::concat(folder, "/seed-", number++),
                                     [&](covkit::output_ref out) { return out.write(testing::read_file(seed)); }));
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose these names
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const char* const name = std::getenv("COVKIT_FUZZ_TARGET");
  for (const fuzz::target& each : fuzz::targets()) {
    if (name == nullptr) std::puts(std::string(each.name).c_str());
    if (name != nullptr && each.name == name) chosen = &each;
  }
  if (chosen == nullptr) std::exit(name == nullptr ? 0 : 2);
  if (const char* folder = std::getenv("COVKIT_FUZZ_SEEDS")) copy_seeds(folder);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
