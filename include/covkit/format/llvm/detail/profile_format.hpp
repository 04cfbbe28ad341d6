// What LLVM's profile formats share: magic numbers, the version word, and the lists of binary ids.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/cursor.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/model/profile_record.hpp>

namespace covkit::detail::llvm_profile {

inline constexpr std::uint64_t raw_magic_64 = 0xff6c70726f667281;
inline constexpr std::uint64_t raw_magic_32 = 0xff6c70726f665281;
inline constexpr std::uint64_t indexed_magic = 0x8169666f72706cff;

inline constexpr std::uint32_t oldest_raw_version = 4;
inline constexpr std::uint32_t newest_raw_version = 11;
inline constexpr std::uint32_t newest_indexed_version = 14;

inline constexpr std::uint64_t debug_info_flag = std::uint64_t{1} << 59;
inline constexpr std::uint64_t memprof_flag = std::uint64_t{1} << 62;
inline constexpr std::uint64_t known_flags =
    profile_flag::loop_entries | profile_flag::ir | profile_flag::context_sensitive | profile_flag::entry_first |
    profile_flag::single_byte | profile_flag::entry_only | profile_flag::temporal;

/// Set in the function hash of a context-sensitive record.
inline constexpr std::uint64_t context_sensitive_bit = std::uint64_t{1} << 60;

constexpr std::uint32_t version_of(std::uint64_t version_word) noexcept {
  return static_cast<std::uint32_t>(version_word);
}

inline error malformed(std::string message, const std::string& file, std::optional<std::uint64_t> offset) {
  return {error_code::malformed, std::move(message), {file, 0, offset}};
}

inline error unsupported(std::string message, const std::string& file) {
  return {error_code::unsupported, std::move(message), {file}};
}

inline void pad_to_word(std::string& out) { out.append(static_cast<std::size_t>(padding(out.size(), 8)), '\0'); }

/// Refuses versions outside the range, and flags that stand for data that covkit would lose.
inline result<void> check_version(std::uint64_t word, std::string_view format, std::uint32_t oldest,
                                  std::uint32_t newest, const std::string& file) {
  if (const std::uint32_t version = version_of(word); version < oldest || version > newest) {
    return unsupported(concat(format, " profile version ", version, " is ", version < oldest ? "older" : "newer",
                              " than covkit reads (", oldest, " to ", newest,
                              "); convert it with its own release's llvm-profdata merge --text"),
                       file);
  }
  if ((word & memprof_flag) != 0) {
    return unsupported("the profile holds MemProf data, which covkit does not read", file);
  }
  if ((word & debug_info_flag) != 0) {
    return unsupported(
        "the profile needs its binary: the function records are in the debug info, which covkit does "
        "not read; convert it with llvm-profdata merge --debug-info=BINARY",
        file);
  }
  if (const std::uint64_t unknown = (word & ~known_flags) >> 32; unknown != 0) {
    return unsupported(concat(format, " profile flags 0x", hex(unknown << 32), " are newer than covkit reads"), file);
  }
  return {};
}

/// The last indexed version under which clang hashes functions as it does under this one; 0 for the present way.
constexpr std::uint32_t last_version_like(std::uint32_t version) noexcept {
  return version <= 4 ? 4 : version <= 6 ? version : version <= 12 ? 12 : 0;
}

constexpr std::uint32_t bitmap_version_of(std::uint32_t indexed_version) noexcept {
  return indexed_version < 11 ? 0 : std::min<std::uint32_t>(indexed_version, 12);
}

inline result<void> read_binary_ids(cursor from, std::vector<std::string>& ids, const std::string& file) {
  while (!from.at_end()) {
    const std::string_view id = from.bytes(from.u64());
    COVKIT_TRY(from.check("a binary id", file));
    if (!id.empty()) ids.emplace_back(id);
    // LLVM 13.0 left out the padding.
    from.skip(std::min<std::uint64_t>(padding(id.size(), 8), from.remaining()));
  }
  return {};
}

inline std::string encode_binary_ids(const std::vector<std::string>& ids, std::endian order) {
  std::string out;
  for (const std::string& id : ids) {
    append_word<std::uint64_t>(out, id.size(), order);
    pad_to_word(out += id);
  }
  return out;
}

}  // namespace covkit::detail::llvm_profile
