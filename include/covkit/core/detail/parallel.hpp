// A loop whose iterations are shared among threads.
#pragma once

#include <cstddef>
#include <utility>

#include <covkit/core/detail/function_ref.hpp>
#include <covkit/core/executor.hpp>
#include <covkit/core/linkage.hpp>

namespace covkit::detail {

/// `requested`, or one per processor if that is 0.
COVKIT_API std::size_t thread_count(std::size_t requested);

/// How many threads may share some work, and whose they are.
struct crew {
  crew(std::size_t requested = 1, executor source = {}) : threads(thread_count(requested)), run_on(std::move(source)) {}

  crew at_most(std::size_t most) const { return {most == 0 ? 1 : most < threads ? most : threads, run_on}; }

  std::size_t threads;
  executor run_on;
};

/// Calls body(index, worker) for every index below `count`; indexes are handed out in order.
/// `worker` is below `workers.threads`, and no two calls with the same one overlap.
/// If a call throws, no more are begun, and the exception leaves this function once the others have ended.
COVKIT_API void parallel_for(std::size_t count, const crew& workers,
                             function_ref<void(std::size_t index, std::size_t worker)> body);

}  // namespace covkit::detail

#ifndef COVKIT_COMPILED
#include <covkit/core/detail/parallel_body.hpp>
#endif
