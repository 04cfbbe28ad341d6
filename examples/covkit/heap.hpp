// The command's settings for the C library's allocator. The library leaves those to its host.
#pragma once

namespace cli {

/// Call it before any other thread starts.
void tune_heap();

}  // namespace cli
