#include <random>

#include "fuzz/seeds.hpp"
#include "support/checks.hpp"

namespace fuzz_replay_test {

// A target that finds a fault aborts, or trips a sanitizer.
TEST_CASE("fuzz: every target survives its seeds and past findings, whole, cut and with a byte changed") {
  CHECK_FALSE(fuzz::targets().empty());
  for (const fuzz::target& target : fuzz::targets()) {
    CAPTURE(target.name);
    const std::vector<std::string> seeds = fuzz::seed_files(target);
    CHECK_FALSE(seeds.empty());
    std::mt19937_64 random(1);
    for (const std::string& seed : seeds) {
      const std::string text = testing::read_file(seed);
      const auto run_first = [&](std::size_t size, bool damaged) {
        std::vector<char> exact(text.data(), text.data() + size);  // No spare byte for a sanitizer to miss.
        if (damaged) exact[random() % size] = static_cast<char>(random());
        target.run({exact.data(), exact.size()});
      };
      run_first(text.size(), false);
      if (text.empty()) continue;
      run_first(random() % text.size(), false);
      run_first(text.size(), true);
    }
  }
}

}  // namespace fuzz_replay_test
