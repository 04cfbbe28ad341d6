#include <random>
#include <string>

#include <covkit/codec/deflate.hpp>

#include "support/checks.hpp"

namespace deflate_test {

std::string packed(std::string_view plain, std::size_t piece) {
  std::string bytes;
  covkit::detail::gzip_writer writer(bytes);
  for (std::size_t at = 0; at < plain.size(); at += piece) CHECK(writer.write(plain.substr(at, piece)));
  CHECK(writer.finish());
  return bytes;
}

TEST_CASE("deflate: what is packed unpacks, for matches of every length and of distances up to the window") {
  std::mt19937 random(7);
  std::string plain;
  while (plain.size() < 1'100'000) {
    for (int i = 0; i < 8; ++i) plain += static_cast<char>(random());
    const std::size_t distance = 1 + random() % std::min<std::size_t>(plain.size(), std::size_t{2} << random() % 16);
    for (std::size_t length = random() % 300; length != 0; --length) plain += plain[plain.size() - distance];
  }
  const std::string bytes = packed(plain, plain.size());
  CHECK((testing::must(covkit::detail::gunzip(bytes)) == plain));
  CHECK((bytes == packed(plain, 70'001)));
  CHECK(bytes.size() < plain.size() / 2);
  for (const std::string_view tiny : {"", "a", "aaaaa"})
    CHECK(testing::must(covkit::detail::gunzip(packed(tiny, 1))) == tiny);
}

}  // namespace deflate_test
