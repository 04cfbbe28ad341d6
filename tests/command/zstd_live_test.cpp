#include <random>
#include <string>

#include <covkit/codec/zstd.hpp>

#include "support/shell.hpp"

namespace zstd_live_test {

/// Machine code, text, noise, a few symbols and long runs, so that every kind of block turns up.
std::string sample() {
  std::mt19937 random(7);
  std::string text = testing::read_data("hip/multiarch/program") + testing::read_data("hip/src/standin.cpp");
  for (int i = 0; i < 150000; ++i) text += static_cast<char>(random());
  for (int i = 0; i < 150000; ++i) text += static_cast<char>(random() % 3 * (random() % 4));
  text.append(300000, 'x');
  return text + text.substr(1000, 90000);
}

TEST_CASE("zstd: the output of the zstd program comes back at every level") {
  if (!testing::has_program("zstd")) return;
  const testing::scratch_folder folder;
  const std::string whole = sample();
  for (const std::size_t size : {std::size_t{0}, std::size_t{200}, std::size_t{3000}, whole.size()}) {
    const std::string plain = whole.substr(0, size);
    folder.write("plain", plain);
    for (const std::string level : {"--fast=7", "-1", "-3 --long=24", "-9 --no-check", "-15", "--ultra -22"}) {
      CAPTURE(level);
      const std::string packed = testing::shell(folder, "zstd -c " + level + " plain").out;
      CHECK(testing::must(covkit::detail::decompress_zstd(packed, plain.size())) == plain);
    }
  }
}

}  // namespace zstd_live_test
