// The two meanings of a pattern. In lcov 1.16 it must match a whole path, and in 2.x any part of one.
#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include <covkit/load/options.hpp>

namespace cli::lcov {

/// Gives the patterns of one load their meaning, and notices when a script seems to count on the other one.
class pattern_watch {
 public:
  /// Changes `load`, which then refers to this object.
  pattern_watch(covkit::load_options& load, bool as_lcov2, bool ignores_unused);

  /// Call it after the load. It names a pattern that matched no whole path, but would match a part of one.
  void warn_of_partial_matches() const;

 private:
  std::vector<std::string> patterns_;
  std::mutex mutex_;
  std::set<std::string> paths_;
  bool any_unused_ = false;
};

}  // namespace cli::lcov
