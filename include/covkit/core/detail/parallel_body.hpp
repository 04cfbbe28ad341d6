// The definitions for parallel.hpp.
#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

#include <covkit/core/detail/helpers.hpp>
#include <covkit/core/detail/parallel.hpp>

namespace covkit::detail {

COVKIT_API std::size_t thread_count(std::size_t requested) {
  constexpr std::size_t most = 256;
  return std::clamp<std::size_t>(requested != 0 ? requested : std::thread::hardware_concurrency(), 1, most);
}

COVKIT_API void parallel_for(std::size_t count, const crew& workers,
                             function_ref<void(std::size_t index, std::size_t worker)> body) {
  std::atomic<std::size_t> next{0};
  const auto work = [&](std::size_t worker) {
    const std::exception_ptr thrown = exception_of([&] {
      for (std::size_t index = next++; index < count; index = next++) body(index, worker);
    });
    if (!thrown) return;
    next = count;
    std::rethrow_exception(thrown);
  };
  helpers others(workers.run_on);
  for (std::size_t worker = 1; worker < std::min(count, workers.threads); ++worker) {
    others.offer([&work, worker] { work(worker); });
  }
  work(0);
  others.finish();
}

}  // namespace covkit::detail
