// An executor for programs whose whole job lasts a few hundredths of a second.
#pragma once

#include <covkit/core/executor.hpp>
#include <covkit/core/linkage.hpp>

namespace covkit {

/// Gives each job a new thread, which first steps off its creator's processor. Linux in a virtual machine may
/// otherwise leave both on one processor for ten milliseconds and more. To do so, the new thread changes its own CPU
/// affinity and at once restores it. Nothing else in covkit touches affinity.
COVKIT_API executor spread_threads();

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/io/detail/spread_threads_body.hpp>
#endif
