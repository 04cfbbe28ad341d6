// A loop whose iterations are shared among threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

#include <covkit/core/detail/thread_start.hpp>

namespace covkit::detail {

/// `requested`, or one per processor if that is 0.
inline std::size_t thread_count(std::size_t requested) {
  constexpr std::size_t most = 256;
  return std::clamp<std::size_t>(requested != 0 ? requested : std::thread::hardware_concurrency(), 1, most);
}

/// Calls body(index, worker) for every index below `count`; indexes are handed out in order.
/// `worker` is below thread_count(threads), and no two calls with the same one overlap.
inline void parallel_for(std::size_t count, std::size_t threads,
                         const std::function<void(std::size_t index, std::size_t worker)>& body) {
  std::atomic<std::size_t> next{0};
  const auto work = [&](std::size_t worker) {
    for (std::size_t index = next++; index < count; index = next++) body(index, worker);
  };
  std::vector<std::thread> helpers;
  const std::size_t workers = std::min(count, thread_count(threads));
  for (std::size_t worker = 1; worker < workers; ++worker)
    helpers.push_back(start_thread([&work, worker] { work(worker); }));
  work(0);
  for (std::thread& helper : helpers) helper.join();
}

}  // namespace covkit::detail
