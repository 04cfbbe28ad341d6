// The counters of some runs, sorted by the code that they count for. It keeps its resolver's data alive.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <covkit/resolve/detail/prepared.hpp>

namespace covkit::detail::covmap {

/// What one binary wrote.
struct own_counts {
  std::vector<counter_table> tables = {};
  /// Its build id says so, and then no count can be stale.
  bool proven = false;
};

/// The profiles that count for a layer.
struct pool {
  /// For each mapping of the host; empty if no profile is known to be from one of them.
  std::vector<own_counts> own = {};
  /// These count for all binaries.
  counter_table shared = {};
  /// So do these, but they are from small programs that have only the name `main` in common with the binaries.
  counter_table strangers = {};
  /// One of the given programs ran, so a stranger is no sign that the profiles are from an older build.
  bool forgives_strangers = false;

  template <class Visit>
  void for_each_table(const Visit& visit) const {
    for (const own_counts& each : own) std::for_each(each.tables.begin(), each.tables.end(), visit);
    visit(shared);
    visit(strangers);
  }

  bool empty() const noexcept { return own.empty() && shared.empty() && strangers.empty(); }
};

/// What only the comparison of a HIP program's layers can tell. Several threads may ask at once.
class function_rules {
 public:
  function_rules() = default;
  function_rules(const function_rules&) = delete;
  function_rules& operator=(const function_rules&) = delete;
  virtual ~function_rules() = default;

  /// Whether the function has a part in the layer's result.
  virtual bool counts(const mapped_function& function, const layer& in) const = 0;
  /// Whether an earlier layer has counted the very same record.
  virtual bool is_repeat(const mapped_function& function, const layer& in) const = 0;
};

struct measured {
  std::shared_ptr<const prepared> code = {};
  std::vector<pool> pools = {};
  /// For each layer, an index into `pools`.
  std::vector<std::size_t> pool_of = {};
  /// Null without HIP, and then functions have no side.
  std::unique_ptr<const function_rules> rules = {};

  std::size_t index_of(const layer& in) const noexcept { return static_cast<std::size_t>(&in - code->layers.data()); }
  const pool& pool_for(const layer& in) const noexcept { return pools[pool_of[index_of(in)]]; }
};

/// One pool for all layers, and nothing in it.
inline std::shared_ptr<measured> measure_nothing(std::shared_ptr<const prepared> code) {
  const auto counts = std::make_shared<measured>();
  counts->pools.resize(1);
  counts->pool_of.resize(code->layers.size());
  counts->code = std::move(code);
  return counts;
}

/// For the readers that take mappings and one profile. It checks nothing, and works on one thread.
inline std::shared_ptr<const measured> measure_plainly(std::span<const llvm::mapping> mappings, const profile& from,
                                                       llvm::resolve_options options) {
  const auto counts = measure_nothing(std::make_shared<const prepared>(
      program{.host = {mappings.begin(), mappings.end()}},
      llvm::resolver_options{
          .limits = options.limits, .on_warning = std::move(options.on_warning), .regions = options.regions},
      crew()));
  counts->pools.front().shared = *counter_table::read(from.read());
  return counts;
}

}  // namespace covkit::detail::covmap
