// Lists the members of a static archive in its GNU, BSD or Windows form.
//
// The members borrow from the archive's bytes. They need not all be objects.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <covkit/codec/object/object_file.hpp>

namespace covkit::detail::archive {

constexpr bool is_thin(std::string_view bytes) noexcept { return bytes.starts_with("!<thin>\n"); }
constexpr bool has_magic(std::string_view bytes) noexcept { return bytes.starts_with("!<arch>\n") || is_thin(bytes); }

inline result<std::vector<object_source>> read_members(const object_source& source) {
  if (is_thin(source.bytes)) {
    return error{error_code::unsupported,
                 "a thin archive holds no code; pass the object files that it lists, or the linked program",
                 {std::string(source.file)}};
  }
  std::vector<object_source> members;
  for (cursor from = cursor_at(source, 8, std::endian::little); !from.at_end();) {
    const std::string_view header = from.bytes(60);
    COVKIT_TRY(from.check("the header of an archive member", source.file));
    const auto size = parse_number(trim(header.substr(48, 10)));
    if (!size || !header.ends_with("`\n")) {
      return malformed_object(source, from.position() - header.size(),
                              concat("expected the header of an archive member, found ", excerpt(header)));
    }
    cursor content = from.sub(*size);
    // BSD puts a long name before the content.
    if (header.starts_with("#1/")) content.skip(parse_number(trim(header.substr(3, 13))).value_or(0));
    COVKIT_TRY(content.check("an archive member", source.file));
    if (!header.starts_with("/ ") && !header.starts_with("// ")) {
      members.push_back({content.rest(), source.file, content.file_offset()});
    }
    if (!from.at_end()) from.align(2);
  }
  return members;
}

}  // namespace covkit::detail::archive
