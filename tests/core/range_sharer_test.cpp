#include <cstddef>
#include <numeric>
#include <thread>
#include <vector>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/core/detail/range_sharer.hpp>

#include "support/checks.hpp"

namespace range_sharer_test {

using sharer = covkit::detail::range_sharer<std::vector<std::size_t>>;

TEST_CASE("range_sharer: an idle thread gets the back half of what is left of the longest run") {
  sharer all(100, 10);
  sharer::run* const first = all.take();
  CHECK(all.claim(*first) == 10);
  CHECK(all.claim(*first) == 20);
  sharer::run* const second = all.take();
  CHECK(second->first == 60);
  CHECK(all.claim(*second) == 70);
  CHECK(all.take()->first == 40);
  CHECK(all.claim(*first) == 30);
  CHECK(all.claim(*first) == 40);
  CHECK(all.claim(*first) == 40);
}

TEST_CASE("range_sharer: a short range is one run, even an empty one") {
  for (const std::size_t count : {0U, 19U}) {
    sharer all(count, 10);
    CHECK(all.take()->end == count);
    CHECK(all.take() == nullptr);
  }
}

TEST_CASE("range_sharer: the runs, in their order, have each index once") {
  std::vector<std::size_t> expected(5000);
  std::iota(expected.begin(), expected.end(), std::size_t{0});
  sharer all(expected.size(), 7);
  covkit::detail::parallel_for(4, 4, [&](std::size_t, std::size_t) {
    while (sharer::run* const own = all.take()) {
      for (std::size_t i = own->first, end = 0; i != (end = all.claim(*own)); std::this_thread::yield()) {
        for (; i < end; ++i) own->result.push_back(i);
      }
    }
  });
  std::vector<std::size_t> joined;
  for (const sharer::run& each : all.runs()) joined.insert(joined.end(), each.result.begin(), each.result.end());
  CHECK(joined == expected);
}

}  // namespace range_sharer_test
