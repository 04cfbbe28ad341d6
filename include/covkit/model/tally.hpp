// How many points there are, and how many of them were hit.
#pragma once

#include <cstdint>

#include <covkit/model/detail/point_kinds.hpp>

namespace covkit {

struct tally {
  std::uint64_t found = 0;
  std::uint64_t hit = 0;

  std::uint64_t missed() const noexcept { return found - hit; }
  tally& operator+=(const tally& other) noexcept {
    found += other.found;
    hit += other.hit;
    return *this;
  }
  friend bool operator==(const tally&, const tally&) = default;
};

/// Functions count as they are written in the source: the instances of a template are one, which ran if any did.
/// Each sense of a condition is one. Unreachable points and folded branches are left out.
struct totals {
  tally lines = {};
  tally functions = {};
  tally branches = {};
  tally conditions = {};
  tally regions = {};
  /// Function records, as lcov 1.x counts them: each instance of a template is one.
  tally instances = {};

  totals& operator+=(const totals& other) noexcept {
    detail::for_each_kind([&](auto kind) { kind.of(*this) += kind.of(other); });
    instances += other.instances;
    return *this;
  }
  friend bool operator==(const totals&, const totals&) = default;
};

}  // namespace covkit
