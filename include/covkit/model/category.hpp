// What became of a point between a base run and the current one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <covkit/model/detail/point_kinds.hpp>
#include <covkit/model/totals.hpp>

namespace covkit {

/// The twelve categories of lcov's differential coverage, with its codes. An edited line is one
/// deleted and one new line. The last four exist in the base only.
enum class category : std::uint8_t {
  new_covered,         ///< GNC
  new_uncovered,       ///< UNC
  still_covered,       ///< CBC
  lost,                ///< LBC: covered in the base, not now.
  gained,              ///< GBC: covered now, not in the base.
  still_uncovered,     ///< UBC
  included_covered,    ///< GIC: unchanged code that the base did not measure.
  included_uncovered,  ///< UIC
  excluded_covered,    ///< ECB: unchanged code that is no longer measured.
  excluded_uncovered,  ///< EUB
  deleted_covered,     ///< DCB
  deleted_uncovered,   ///< DUB
};

inline constexpr std::size_t category_count = 12;

class category_counts {
 public:
  std::uint64_t& operator[](category which) noexcept { return counts_[static_cast<std::size_t>(which)]; }
  std::uint64_t operator[](category which) const noexcept { return counts_[static_cast<std::size_t>(which)]; }

  /// Patch coverage.
  tally changed() const noexcept { return pair(category::new_covered, category::new_uncovered); }

  tally now() const noexcept {
    tally sum = changed();
    sum += pair(category::still_covered, category::lost);
    sum += pair(category::gained, category::still_uncovered);
    return sum += pair(category::included_covered, category::included_uncovered);
  }

  tally base() const noexcept {
    tally sum = pair(category::still_covered, category::gained);
    sum += pair(category::lost, category::still_uncovered);
    sum += pair(category::excluded_covered, category::excluded_uncovered);
    return sum += pair(category::deleted_covered, category::deleted_uncovered);
  }

  category_counts& operator+=(const category_counts& other) noexcept {
    for (std::size_t i = 0; i < category_count; ++i) counts_[i] += other.counts_[i];
    return *this;
  }
  friend bool operator==(const category_counts&, const category_counts&) = default;

 private:
  tally pair(category hit, category missed) const noexcept { return {(*this)[hit] + (*this)[missed], (*this)[hit]}; }

  std::array<std::uint64_t, category_count> counts_ = {};
};

struct category_totals {
  category_counts lines = {};
  category_counts functions = {};
  category_counts branches = {};
  category_counts conditions = {};
  category_counts regions = {};
  /// Function records, where `functions` counts the functions of the source.
  category_counts instances = {};

  category_totals& operator+=(const category_totals& other) noexcept {
    detail::for_each_kind([&](auto kind) { kind.of(*this) += kind.of(other); });
    instances += other.instances;
    return *this;
  }
  friend bool operator==(const category_totals&, const category_totals&) = default;
};

}  // namespace covkit
