#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include <covkit/model/detail/function_order.hpp>

#include "support/checks.hpp"

namespace function_order_test {

using namespace covkit;

TEST_CASE("function order: names with long common starts, zeros and high bytes sort as pairs of line and name do") {
  std::mt19937 random(5);
  detail::function_sorter sorter;
  for (int round = 0; round < 40; ++round) {
    std::set<std::pair<std::uint32_t, std::string>> sorted;
    for (int i = 0; i < 5 * round; ++i) {
      std::string name(random() % 3 * 9, 'x');
      for (auto more = random() % 11; more != 0; --more) name += "\0x\xFF"[random() % 3];
      sorted.emplace(static_cast<std::uint32_t>(random() % 2), name);
    }
    std::vector<function> expected;
    expected.reserve(sorted.size());
    for (const auto& [line, name] : sorted) expected.push_back({name, line});
    std::vector<std::uint64_t> ranks(expected.size());
    std::iota(ranks.begin(), ranks.end(), 0U);
    std::shuffle(ranks.begin(), ranks.end(), random);

    detail::column<function> functions;
    for (const std::uint64_t rank : ranks) functions.push(expected[static_cast<std::size_t>(rank)], rank);
    sorter.sort(functions);
    CHECK(functions.keys == expected);
    CHECK(std::is_sorted(functions.counts.begin(), functions.counts.end()));
  }
}

}  // namespace function_order_test
