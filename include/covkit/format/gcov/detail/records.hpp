// What notes (.gcno) and data (.gcda) files share: the header, and records of tag, length and payload.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/detail/cursor.hpp>
#include <covkit/core/diagnostics.hpp>

namespace covkit::detail::gcov {

inline constexpr std::uint32_t notes_magic = 0x67636e6f;
inline constexpr std::uint32_t data_magic = 0x67636461;
inline constexpr unsigned newest_gcc = 16;

namespace tag {
inline constexpr std::uint32_t end = 0;
inline constexpr std::uint32_t function = 0x01000000;
inline constexpr std::uint32_t blocks = 0x01410000;
inline constexpr std::uint32_t arcs = 0x01430000;
inline constexpr std::uint32_t lines = 0x01450000;
inline constexpr std::uint32_t conditions = 0x01470000;
inline constexpr std::uint32_t first_counters = 0x01a10000;
inline constexpr std::uint32_t counters_step = 0x20000;
inline constexpr std::uint32_t object_summary = 0xa1000000;
inline constexpr std::uint32_t program_summary = 0xa3000000;
}  // namespace tag

inline bool has_magic(std::string_view bytes, std::uint32_t magic) noexcept {
  const std::uint32_t word = cursor(bytes).u32();
  return word == magic || word == byte_swap(magic);
}

/// The version is that of the GCC whose layout the file has. Clang borrows several.
struct header {
  std::endian order = std::endian::little;
  std::uint32_t version_word = 0;
  unsigned major_version = 0;
  unsigned minor_version = 0;
  std::uint32_t stamp = 0;
  std::uint32_t checksum = 0;

  bool since(unsigned major_part, unsigned minor_part = 0) const noexcept {
    return major_version != major_part ? major_version > major_part : minor_version >= minor_part;
  }
  bool is_unknown() const noexcept { return major_version > newest_gcc; }
  /// Clang 11 to 19 write the version of GCC 4.8, and later ones that of GCC 11.1.
  bool is_version_of_clang() const noexcept {
    return (major_version == 4 && minor_version == 8) || (major_version == 11 && minor_version == 1);
  }
  /// The bytes that a length counts in.
  std::uint64_t unit() const noexcept { return major_version >= 12 ? 1 : 4; }
  std::string version() const { return concat(major_version, '.', minor_version); }
};

/// "408*" is 4.8 and "B22*" is 12.2.
inline bool decode_version(header& into) noexcept {
  const auto first = static_cast<char>(into.version_word >> 24);
  const auto second = static_cast<unsigned>((into.version_word >> 16) & 0xffU) - '0';
  const auto third = static_cast<unsigned>((into.version_word >> 8) & 0xffU) - '0';
  const bool lettered = first >= 'A' && first <= 'Z';
  if (second > 9 || third > 9 || !(lettered || is_digit(first))) return false;
  into.major_version = lettered ? 10 * static_cast<unsigned>(first - 'A') + second : static_cast<unsigned>(first - '0');
  into.minor_version = lettered ? third : 10 * second + third;
  return true;
}

/// Reads the fields that both kinds of file start with, and points `rest` past them.
inline result<header> read_header(std::string_view bytes, std::uint32_t magic, const read_options& options,
                                  cursor& rest) {
  if (bytes.size() >= 4 && !has_magic(bytes, magic)) {
    return error{error_code::malformed,
                 concat("expected a gcov ", magic == notes_magic ? "notes" : "data", " file, found ",
                        excerpt(bytes.substr(0, 4))),
                 {options.name, 0, 0}};
  }
  header found;
  found.order = bytes.starts_with('g') ? std::endian::big : std::endian::little;
  rest = cursor(bytes, found.order);
  rest.skip(4);
  found.version_word = rest.u32();
  found.stamp = rest.u32();
  const bool understood = decode_version(found);
  if (found.since(12)) found.checksum = rest.u32();
  COVKIT_TRY(rest.check("the header", options.name));
  if (!understood) {
    return error{
        error_code::malformed, "expected a gcov version, found " + excerpt(bytes.substr(4, 4)), {options.name, 0, 4}};
  }
  if (found.is_unknown()) {
    warn(options.on_warning, warning_kind::newer_version,
         concat("written by GCC ", found.version(), ", which covkit does not know; read as GCC ", newest_gcc),
         {options.name});
  }
  return found;
}

/// In a file of an unknown version, damage is more likely a change of layout.
inline error blame_version(error failure, const header& file) {
  const bool layout = failure.code == error_code::truncated || failure.code == error_code::malformed;
  if (file.is_unknown() && layout) {
    failure.code = error_code::unsupported;
    failure.message = concat("this file of GCC ", file.version(), " does not have the layout of GCC ", newest_gcc, " (",
                             failure.message, "); give covkit the output of gcov --json-format instead");
  }
  return failure;
}

/// Without its terminator and padding.
inline std::string_view read_string(cursor& from, const header& file) noexcept {
  std::string_view text = from.bytes(from.u32() * file.unit());
  while (!text.empty() && text.back() == '\0') text.remove_suffix(1);
  return text;
}

inline bool is_all_zero(std::string_view bytes) noexcept { return bytes.find_first_not_of('\0') == bytes.npos; }

/// Counters have their low word first in either byte order.
inline std::uint64_t load_counter(const char* at, std::endian order) noexcept {
  const auto value = load_word<std::uint64_t>(at, order);
  return order == std::endian::big ? std::rotl(value, 32) : value;
}

inline void append_counter(std::string& out, std::uint64_t value, std::endian order) {
  append_word(out, order == std::endian::big ? std::rotl(value, 32) : value, order);
}

/// gcov's counts are signed. They are kept unsigned here so that arithmetic on damaged data wraps.
constexpr bool is_negative(std::uint64_t count) noexcept { return count >> 63 != 0; }
constexpr bool is_positive(std::uint64_t count) noexcept { return count != 0 && !is_negative(count); }
constexpr std::uint64_t magnitude(std::uint64_t count) noexcept { return is_negative(count) ? 0 - count : count; }

inline error from_another_build(const std::string& difference, const std::string& file) {
  return {error_code::mismatch,
          difference + "; the data is from another build: delete the old .gcda files and run the program again",
          {file}};
}

}  // namespace covkit::detail::gcov
