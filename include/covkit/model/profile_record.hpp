// What profile readers yield: the counters of one function, and the facts about a whole profile.
//
// A record is a view. Whoever gave it out says how long it is valid.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/counters.hpp>
#include <covkit/core/stream.hpp>

namespace covkit {

enum class value_kind : std::uint8_t { call_target, memory_size, vtable };

/// How often one value was seen at one place in a function.
struct value_count {
  value_kind kind = {};
  /// Which of the function's sites of this kind.
  std::uint32_t site = 0;
  /// A size, or the name hash of a function or vtable: 0 if that is unknown.
  std::uint64_t value = 0;
  std::uint64_t count = 0;

  bool operator==(const value_count&) const = default;
};

/// A function's identity is its name and `hash`.
struct profile_record {
  std::string_view name = {};
  /// The first eight bytes of the name's MD5. A merger works it out if it is 0.
  std::uint64_t name_hash = 0;
  /// The compiler's hash of the function's control flow.
  std::uint64_t hash = 0;
  counters_view counters = {};
  /// The MC/DC test vectors that ran.
  std::string_view bitmap = {};
  /// Device code: the part of each count that full waves gave. Empty, or as many as `counters`.
  counters_view uniform_counters = {};
  /// Device code: bit i%8 of byte i/8 says that counter i is uniform. Raw profiles have the counters instead.
  std::string_view uniformity = {};
  /// Ordered by kind and site.
  std::span<const value_count> values = {};
  /// How many sites there are of each value_kind. A site may have no values.
  std::array<std::uint32_t, 3> value_sites = {};
  /// Device code: lanes per wave, the largest if devices differ. 0 if unknown.
  std::uint16_t wave_size = 0;
};

/// How the program was instrumented. No `ir` means the front end, which coverage uses.
namespace profile_flag {
inline constexpr std::uint64_t loop_entries = std::uint64_t{1} << 55;
inline constexpr std::uint64_t ir = std::uint64_t{1} << 56;
inline constexpr std::uint64_t context_sensitive = std::uint64_t{1} << 57;
inline constexpr std::uint64_t entry_first = std::uint64_t{1} << 58;
inline constexpr std::uint64_t single_byte = std::uint64_t{1} << 60;
inline constexpr std::uint64_t entry_only = std::uint64_t{1} << 61;
inline constexpr std::uint64_t temporal = std::uint64_t{1} << 63;
}  // namespace profile_flag

/// The name hashes of functions, in the order in which one run first entered them.
struct temporal_trace {
  std::vector<std::uint64_t> functions = {};
  std::uint64_t weight = 1;

  bool operator==(const temporal_trace&) const = default;
};

struct profile_info {
  /// Of profile_flag.
  std::uint64_t flags = 0;
  /// What hashes and bitmaps mean depends on the compiler, and LLVM tells that by the version of the
  /// indexed format. This is the version that goes with the newest input's compiler; 0 if unknown.
  std::uint32_t version = 0;
  /// The last version that reads the oldest input's hashes as they were meant; 0 for no known bound.
  std::uint32_t last_version = 0;
  /// How MC/DC test vectors are numbered: 11 as in LLVM 18, 12 as later, 0 if unknown.
  std::uint32_t bitmap_version = 0;
  /// Build ids, as bytes.
  std::vector<std::string> binary_ids = {};
  std::vector<std::string> vtable_names = {};
  std::vector<temporal_trace> traces = {};
  /// How many traces there were. `traces` holds a sample of them.
  std::uint64_t traces_seen = 0;

  bool operator==(const profile_info&) const = default;
};

/// info() is complete once next() has reached the end.
template <class Reader>
concept profile_reader = reader<Reader, profile_record> && requires(const Reader& from) {
  { from.info() } -> std::convertible_to<const profile_info&>;
};

namespace detail {

/// In place of a function's first count, these say that it is hot or warm by decree.
inline constexpr std::uint64_t hot_marker = largest_count;
inline constexpr std::uint64_t warm_marker = largest_count - 1;
inline constexpr std::uint64_t largest_profile_count = largest_count - 2;

inline bool is_marked(const profile_record& record) noexcept {
  return !record.counters.empty() && record.counters[0] >= warm_marker;
}

inline bool has_value_sites(const profile_record& record) noexcept {
  return record.value_sites != decltype(record.value_sites){};
}

/// A counter is uniform if full waves gave nine tenths of it. Spare bits are set.
inline std::string uniformity_bits(counters_view counts, counters_view uniform) {
  std::string bits((counts.size() + 7) / 8, '\xff');
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (uniform[i] < counts[i] - counts[i] / 10) bits[i / 8] = static_cast<char>(bits[i / 8] & ~(1 << i % 8));
  }
  return bits;
}

/// A counter that has no bit is uniform.
inline bool is_uniform(std::string_view bits, std::size_t counter) noexcept {
  return counter / 8 >= bits.size() || (bits[counter / 8] >> counter % 8 & 1) != 0;
}

/// Removes and returns the leading values that belong to one site.
inline std::span<const value_count> take_site(std::span<const value_count>& values, std::size_t kind,
                                              std::size_t site) noexcept {
  std::size_t size = 0;
  while (size < values.size() && values[size].kind == static_cast<value_kind>(kind) && values[size].site == site) {
    ++size;
  }
  const std::span<const value_count> taken = values.first(size);
  values = values.subspan(size);
  return taken;
}

/// Unites the flags, and the bounds on the version.
inline void add_meaning(profile_info& sum, const profile_info& info) noexcept {
  sum.flags |= info.flags;
  sum.version = std::max(sum.version, info.version);
  if (sum.last_version == 0 || (info.last_version != 0 && info.last_version < sum.last_version)) {
    sum.last_version = info.last_version;
  }
}

template <class Item>
void sort_unique(std::vector<Item>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace detail
}  // namespace covkit
