#include <atomic>
#include <thread>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/profile/detail/shared_setup.hpp>

#include "support/checks.hpp"

namespace shared_setup_test {

TEST_CASE("shared_setup: a failure is tried again, a success is not, and a waiting thread helps") {
  covkit::detail::shared_setup setup;
  CHECK_FALSE(setup.ensure([] { return covkit::error{}; }));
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
  covkit::detail::parallel_for(4, 4, [&](std::size_t, std::size_t) { testing::must(setup.ensure(work)); });
  CHECK(runs == 1);
  CHECK(steps == 2);
}

#ifdef __cpp_exceptions
TEST_CASE("shared_setup: an exception in a step reaches the owner of the work, and the helper goes on") {
  covkit::detail::shared_setup setup;
  std::atomic<int> runs{0};
  std::atomic<int> steps{0};
  std::atomic<int> caught{0};
  const auto work = [&]() -> covkit::result<void> {
    if (++runs > 1) return {};
    setup.for_each(5, [&](std::size_t) {
      for (++steps; steps < 2;) std::this_thread::yield();
      throw std::bad_alloc();
    });
    return {};
  };
  covkit::detail::parallel_for(2, 2, [&](std::size_t, std::size_t) {
    if (covkit::detail::exception_of([&] { testing::must(setup.ensure(work)); })) ++caught;
  });
  CHECK(caught == 1);
  CHECK(runs == 2);
  CHECK(steps == 2);
}
#endif

}  // namespace shared_setup_test
