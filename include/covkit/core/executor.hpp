// Lets covkit's parallel work run on the caller's threads.
#pragma once

#include <functional>

namespace covkit {

/// Runs `job` on some other thread, for example by posting it to a pool. Without an executor covkit starts threads of
/// its own, and joins them before it returns.
///
/// The calling thread always works too, and waits only for jobs that have begun. So an executor may run a job late or
/// drop it, and a call from inside a full pool cannot deadlock. A job that begins after its call has returned does
/// nothing. Jobs throw nothing: their exceptions reach the caller of the library.
using executor = std::function<void(std::function<void()> job)>;

}  // namespace covkit
