#include <atomic>
#include <thread>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/profile/detail/shared_setup.hpp>

#include "support/checks.hpp"

namespace shared_setup_test {

TEST_CASE("shared_setup: a failure is tried again, a success is not, and a waiting thread helps") {
  covkit::detail::shared_setup setup;
  std::atomic<bool> done{false};
  CHECK_FALSE(setup.ensure(done, [] { return covkit::error{}; }));
  std::atomic<int> runs{0};
  std::atomic<int> steps{0};
  const auto work = [&]() -> covkit::result<void> {
    ++runs;
    // Neither step ends until another thread has taken the other.
    setup.for_each(2, [&](std::size_t) {
      for (++steps; steps < 2;) std::this_thread::yield();
    });
    return {};
  };
  covkit::detail::parallel_for(4, 4, [&](std::size_t, std::size_t) { testing::must(setup.ensure(done, work)); });
  CHECK(runs == 1);
  CHECK(steps == 2);
}

TEST_CASE("shared_setup: different pieces of work each run once, and never two at a time") {
  covkit::detail::shared_setup setup;
  std::atomic<bool> done[8] = {};
  std::atomic<int> under_way{0};
  std::atomic<int> runs_alone{0};
  const auto work = [&]() -> covkit::result<void> {
    ++under_way;
    setup.for_each(20, [](std::size_t) { std::this_thread::yield(); });
    if (under_way-- == 1) ++runs_alone;
    return {};
  };
  covkit::detail::parallel_for(32, 4,
                               [&](std::size_t i, std::size_t) { testing::must(setup.ensure(done[i % 8], work)); });
  CHECK(runs_alone == 8);
}

#ifdef __cpp_exceptions
TEST_CASE("shared_setup: an exception in a step reaches the owner of the work, and the helper goes on") {
  covkit::detail::shared_setup setup;
  std::atomic<int> runs{0};
  std::atomic<int> steps{0};
  std::atomic<int> caught{0};
  std::atomic<bool> done{false};
  const auto work = [&]() -> covkit::result<void> {
    if (++runs > 1) return {};
    setup.for_each(5, [&](std::size_t) {
      for (++steps; steps < 2;) std::this_thread::yield();
      throw std::bad_alloc();
    });
    return {};
  };
  covkit::detail::parallel_for(2, 2, [&](std::size_t, std::size_t) {
    if (covkit::detail::exception_of([&] { testing::must(setup.ensure(done, work)); })) ++caught;
  });
  CHECK(caught == 1);
  CHECK(runs == 2);
  CHECK(steps == 2);
}
#endif

}  // namespace shared_setup_test
