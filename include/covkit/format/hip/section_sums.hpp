// Adds up snapshots of one image in the layout of its sections, at the speed of the vector kernels.
//
// A profile_merger compares each snapshot's records and names to learn which image it is from. Here
// the caller vouches for that, and so need copy only the two counter sections from each device. Sums
// stop at largest_count. The first snapshot's data and names must outlive the sums.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <covkit/core/counters.hpp>
#include <covkit/format/hip/sections.hpp>
#include <covkit/model/profile_record.hpp>

namespace covkit::hip {

class section_sums {
 public:
  /// Starts with the counts of `first`, which may be the sections of the code object itself.
  static result<section_sums> create(const sections_view& first) {
    if ((first.version & (profile_flag::single_byte | profile_flag::temporal)) != 0) {
      return error{error_code::unsupported, "single-byte counters and timestamps do not add; use a profile_merger"};
    }
    section_sums sums(first);
    COVKIT_TRY(sums.add(first.counters, first.uniform_counters));
    return sums;
  }

  /// Adds nothing if it fails.
  result<void> add(std::string_view counters, std::string_view uniform_counters) {
    if (counters.size() != 8 * counters_.size() || uniform_counters.size() != 8 * uniform_.size()) {
      return error{error_code::mismatch,
                   detail::concat("expected counter sections of ", 8 * counters_.size(), " and ", 8 * uniform_.size(),
                                  " bytes, found ", counters.size(), " and ", uniform_counters.size())};
    }
    add_section(counters_, counters);
    add_section(uniform_, uniform_counters);
    return {};
  }

  /// The first snapshot, with the sums in place of its counts. It borrows from this object.
  sections_view view() const& noexcept {
    sections_view summed = first_;
    summed.counters = counters_view(counters_).bytes();
    summed.uniform_counters = counters_view(uniform_).bytes();
    return summed;
  }
  sections_view view() const&& = delete;

 private:
  explicit section_sums(const sections_view& first)
      : first_(first), counters_(first.counters.size() / 8), uniform_(first.uniform_counters.size() / 8) {}

  // The sums stay little-endian, as sections are.
  static void add_section(std::span<std::uint64_t> sums, std::string_view section) noexcept {
    if constexpr (std::endian::native == std::endian::little) {
      counters::add(sums, counters_view(section));
    } else {
      for (std::size_t i = 0; i < sums.size(); ++i) {
        std::uint64_t sum = detail::byte_swap(sums[i]);
        detail::add_count(sum, detail::load_word<std::uint64_t>(section.data() + 8 * i));
        sums[i] = detail::byte_swap(sum);
      }
    }
  }

  sections_view first_;
  std::vector<std::uint64_t> counters_;
  std::vector<std::uint64_t> uniform_;
};

}  // namespace covkit::hip
