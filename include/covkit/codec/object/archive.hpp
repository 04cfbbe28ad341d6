// Lists the members of a static archive in its GNU, BSD or Windows form.
//
// A thin archive has only the names of its members.
// The members borrow from the archive's bytes. They need not all be objects.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/codec/object/object_file.hpp>

namespace covkit::detail::archive {

inline constexpr std::string_view plain_magic = "!<arch>\n";

constexpr bool is_thin(std::string_view bytes) noexcept { return bytes.starts_with("!<thin>\n"); }
constexpr bool has_magic(std::string_view bytes) noexcept { return bytes.starts_with(plain_magic) || is_thin(bytes); }

inline constexpr std::size_t name_size = 16;
inline constexpr std::size_t size_offset = 48;
inline constexpr std::size_t size_digits = 10;
inline constexpr std::string_view header_end = "`\n";

struct member_header {
  std::string_view name;
  std::uint64_t size = 0;

  /// The table of symbols or of long names.
  bool is_table() const noexcept { return name == "/" || name == "//" || name == "/SYM64/"; }
};

inline result<member_header> read_header(cursor& from, const object_source& source) {
  const std::string_view header = from.bytes(size_offset + size_digits + header_end.size());
  COVKIT_TRY(from.check("the header of an archive member", source.file));
  const auto size = parse_number(trim(header.substr(size_offset, size_digits)));
  if (!size || !header.ends_with(header_end)) {
    return malformed_object(source, from.position() - header.size(),
                            concat("expected the header of an archive member, found ", excerpt(header)));
  }
  return member_header{trim_end(header.substr(0, name_size)), *size};
}

inline result<std::vector<object_source>> read_members(const object_source& source) {
  if (is_thin(source.bytes)) {
    return error{error_code::unsupported,
                 "a thin archive holds no code, so it is read only as a file beside its members; pass the object files "
                 "that it lists, or the linked program",
                 {std::string(source.file)}};
  }
  std::vector<object_source> members;
  for (cursor from = cursor_at(source, plain_magic.size(), std::endian::little); !from.at_end();) {
    COVKIT_ASSIGN(const member_header header, read_header(from, source));
    cursor content = from.sub(header.size);
    // BSD puts a long name before the content.
    if (header.name.starts_with("#1/")) content.skip(parse_number(trim(header.name.substr(3))).value_or(0));
    COVKIT_TRY(content.check("an archive member", source.file));
    if (!header.is_table()) members.push_back({content.rest(), source.file, content.file_offset()});
    if (!from.at_end()) from.align(2);
  }
  return members;
}

/// The paths that a thin archive lists. A relative one starts from the archive's folder.
inline result<std::vector<std::string_view>> read_thin_names(const object_source& source) {
  constexpr std::size_t longest_path = 4096;
  std::vector<std::string_view> names;
  std::string_view long_names;
  for (cursor from = cursor_at(source, plain_magic.size(), std::endian::little); !from.at_end();) {
    const std::uint64_t start = from.position();
    COVKIT_ASSIGN(const member_header header, read_header(from, source));
    std::string_view name = header.name;
    if (header.is_table()) {
      const std::string_view table = from.bytes(header.size);
      COVKIT_TRY(from.check("a table of the archive", source.file));
      if (name == "//") long_names = table;
      if (!from.at_end()) from.align(2);
      continue;
    }
    if (consume(name, "/")) {
      // After a colon comes the place of the member in a nested archive, which is then read whole.
      const auto offset = parse_number<std::size_t>(name.substr(0, name.find_first_not_of("0123456789")));
      std::string_view rest = offset && *offset < long_names.size() ? long_names.substr(*offset, longest_path) : "";
      name = take_until(rest, '\n');
    }
    if (name.ends_with('/')) name.remove_suffix(1);
    if (name.empty() || contains(name, std::string_view("\0", 1))) {
      return malformed_object(source, start, concat("expected the name of a member, found ", excerpt(header.name)));
    }
    names.push_back(name);
  }
  return names;
}

/// Adds a member with no name to an archive that starts with plain_magic.
inline void append_member(std::string& archive, std::string_view content) {
  std::string header = concat(std::string(size_offset, ' '), content.size());
  header.resize(size_offset + size_digits, ' ');
  archive.append(header).append(header_end).append(content).append(content.size() % 2, '\n');
}

}  // namespace covkit::detail::archive
