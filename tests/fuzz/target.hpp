// A fuzz target is a function of arbitrary bytes that must neither crash nor hang. The same targets
// are linked into the libFuzzer driver and into the tests, which replay their seeds and findings.
#pragma once

#include <cstdlib>
#include <string_view>
#include <vector>

#include <covkit/core/limits.hpp>

namespace fuzz {

struct target {
  std::string_view name;
  /// Patterns for files of tests/data. Findings go in tests/data/fuzz/NAME/.
  std::vector<std::string_view> seeds;
  void (*run)(std::string_view bytes);
};

inline std::vector<target>& targets() {
  static std::vector<target> all;
  return all;
}

/// `const bool registered = fuzz::add({"name", {"folder/*.ext"}, run});`
inline bool add(const target& one) {
  targets().push_back(one);
  return true;
}

/// For a law that a target checks, such as "what was written reads back".
inline void require(bool holds) {
  if (!holds) std::abort();
}

/// Small, so that time goes into new paths and not into large outputs.
inline constexpr covkit::limits limits{.inflated_bytes = 1 << 22,
                                       .inflation_ratio = 200,
                                       .nesting = 64,
                                       .declared_items = 1 << 16,
                                       .graph_steps = 1 << 20};

}  // namespace fuzz
