#include <cstddef>
#include <cstdint>
#include <map>
#include <random>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>

#include "support/checks.hpp"

namespace hash_index_test {

TEST_CASE("hash_index: it finds what a map finds, while it grows and though hashes collide") {
  std::mt19937 random(7);
  covkit::detail::hash_index index;
  std::vector<std::uint64_t> keys;
  std::map<std::uint64_t, std::size_t> expected;
  for (int i = 0; i < 2000; ++i) {
    const std::uint64_t key = random() % 700;
    const auto matches = [&](std::size_t at) { return keys[at] == key; };
    const auto [known, fresh] = expected.emplace(key, keys.size());
    REQUIRE(index.find_or_insert(key / 4, keys.size(), matches).has_value() == !fresh);
    if (fresh) keys.push_back(key);
    REQUIRE(index.find(key / 4, matches) == known->second);
  }
  CHECK(index.size() == expected.size());
}

}  // namespace hash_index_test
