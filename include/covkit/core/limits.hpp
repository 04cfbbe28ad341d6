// Bounds on what an input may ask for. Input past one is refused with error_code::limit, and
// the message names the field.
#pragma once

#include <cstdint>

namespace covkit {

struct limits {
  /// Bytes that one compressed stream may expand to.
  std::uint64_t inflated_bytes = std::uint64_t{4} << 30;
  /// How many times its own size a stream may expand to, once it is past 64 MiB.
  std::uint64_t inflation_ratio = 200;
  /// Depth of JSON, XML, nested containers and lists of inputs.
  std::uint64_t nesting = 256;
  /// Items that a header may declare when no bytes of the file stand for them: blocks of a
  /// function, all-zero counters, lines that a region spans, "k of n" branches.
  std::uint64_t declared_items = std::uint64_t{1} << 24;
  /// Steps of graph search for one function.
  std::uint64_t graph_steps = std::uint64_t{1} << 27;
};

}  // namespace covkit
