#include <random>

#include <covkit/core/counters.hpp>

#include "support/checks.hpp"

namespace counters_test {

using namespace covkit;
using words = std::vector<std::uint64_t>;

#ifdef __GNUC__
// The AVX-512 code at its own width, but on whatever instructions this processor has.
using covkit::detail::add_lanes, covkit::detail::or_lanes, covkit::detail::count_nonzero_lanes,
    covkit::detail::find_nonzero_lanes, covkit::detail::kernel_set;
COVKIT_KERNEL_SET(widest, covkit::detail::lanes_512, inline);
#endif

words edgy_words(std::mt19937_64& random, std::size_t size, bool large) {
  const std::uint64_t edges[] = {
      0, 0, 1, 1ULL << 32, largest_count / 3, largest_count / 3 + 1, 1ULL << 63, largest_count};
  words values(size);
  for (std::uint64_t& value : values)
    value = random() % 4 == 0 ? random() >> (large ? 0 : 8) : edges[random() % (large ? 8 : 4)];
  return values;
}

bool agrees(const detail::kernel_set& set, const words& start, const char* from) {
  const detail::kernel_set portable = detail::portable_kernels::table();
  const std::size_t size = start.size();
  const auto same = [&](const auto& apply) {
    words ours = start;
    words theirs = start;
    return apply(set, ours.data()) == apply(portable, theirs.data()) && ours == theirs;
  };
  bool all = same([&](const auto& k, std::uint64_t* sums) { return k.add(sums, from, size); });
  for (const std::uint64_t weight : {std::uint64_t{0}, std::uint64_t{3}, largest_count}) {
    all &= same([&](const auto& k, std::uint64_t* sums) { return k.add_weighted(sums, from, size, weight); });
  }
  for (std::size_t cut = 0; cut < 8 && size != 0; ++cut) {
    all &= same([&](const auto& k, std::uint64_t* sums) {
      k.bit_or(reinterpret_cast<unsigned char*>(sums) + cut, from, 8 * size - cut);
      return true;
    });
  }
  return all && set.count_nonzero(from, size) == portable.count_nonzero(from, size);
}

TEST_CASE("counters: every kernel finds the first counter that is not 0, wherever it is") {
  detail::for_each_kernel_set([](const detail::kernel_set& set) {
    constexpr std::size_t size = 21;
    for (std::size_t first = 0; first <= size; ++first) {
      words values(size + 1);
      values[first] = std::uint64_t{1} << (3 * first);
      CHECK(set.find_nonzero(reinterpret_cast<const char*>(values.data()), size) == first);
    }
  });
}

TEST_CASE("counters: every kernel agrees with the portable one at every length and alignment") {
  std::vector<detail::kernel_set> sets;
  detail::for_each_kernel_set([&](const detail::kernel_set& each) { sets.push_back(each); });
  CHECK(sets.back().name == counters::instruction_set());
#ifdef __GNUC__
  sets.push_back(widest_kernels::table());
#endif
  std::mt19937_64 random(1);
  for (const detail::kernel_set& set : sets) {
    for (std::size_t size = 0; size <= 35; ++size) {
      for (std::size_t offset = 0; offset < 64; ++offset) {
        const words source = edgy_words(random, size, offset % 2 == 0);
        std::vector<char> bytes(offset + 8 * size);
        if (size != 0) std::memcpy(bytes.data() + offset, source.data(), 8 * size);
        INFO(std::string(set.name), " size ", size, " offset ", offset);
        CHECK(agrees(set, edgy_words(random, size, offset % 2 == 0), bytes.data() + offset));
      }
    }
  }
}

TEST_CASE("counters: a weighted sum is the arithmetic one, or stops at 2^64-1 and says so") {
  std::mt19937_64 random(2);
  for (std::size_t round = 0; round < 600; ++round) {
    const std::uint64_t weight = round % 5;
    words sums = edgy_words(random, round % 13, round % 2 == 0);
    const words from = edgy_words(random, sums.size(), round % 2 == 0);
    words expected = sums;
    bool stopped = false;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const bool fits = weight == 0 || from[i] <= (largest_count - sums[i]) / weight;
      expected[i] = fits ? sums[i] + weight * from[i] : largest_count;
      stopped |= !fits;
    }
    CHECK(counters::add(sums, from, weight) == stopped);
    CHECK(sums == expected);
  }
}

TEST_CASE("counters: OR unites bits, and zeros are not counted") {
  words bits{1, 0, 0, 1ULL << 63};
  counters::bit_or(bits, words{2, 0, 4, 1});
  CHECK(bits == words{3, 0, 4, (1ULL << 63) + 1});
  CHECK(counters::count_nonzero(bits) == 3);
  CHECK(counters_view(bits)[2] == 4);
  std::string bitmap = "\x01\x10";
  counters::bit_or(bitmap, "\x02\x10");
  CHECK(bitmap == "\x03\x10");
}

}  // namespace counters_test
