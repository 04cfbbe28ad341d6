// A thin archive only names its members, which are files beside it. This makes of it the archive that it stands for.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/codec/objects.hpp>
#include <covkit/load/detail/inputs.hpp>

namespace covkit::detail {

/// Any other file is returned as it is. So is a thin archive from bytes or a pipe, which has nothing beside it and must
/// not reach the disk; the reader of objects refuses it.
inline result<input_file> with_members(input_file file, const input_entry& from, read_mode mode) {
  if (!archive::is_thin(file.bytes()) || from.in_memory || from.content) return file;
  const std::string name = from.name();
  COVKIT_ASSIGN(const auto members, archive::read_thin_names({file.bytes(), name}));
  const std::string folder(parent_path(real_path(from.path)));
  std::string whole(archive::plain_magic);
  std::set<std::string> seen;
  for (const std::string_view member : members) {
    const std::string path = join_path(folder, member, dot_dot::keep);
    if (!is_local_path(path) || !is_regular_file(path)) {
      return error{error_code::io, concat("cannot find ", printable(path), ", which this thin archive lists"), {name}};
    }
    if (!seen.insert(real_path(path)).second) continue;
    COVKIT_ASSIGN(const input_file content, input_file::open(path, mode));
    if (!is_binary(content.bytes())) continue;
    COVKIT_TRY(read_objects(content.bytes(), path));  // So that damage is blamed on the member.
    if (!archive::has_magic(content.bytes())) {
      archive::append_member(whole, content.bytes());
      continue;
    }
    COVKIT_ASSIGN(const std::vector<object_source> nested, archive::read_members({content.bytes(), path}));
    for (const object_source& each : nested) archive::append_member(whole, each.bytes);
  }
  return input_file(std::move(whole));
}

}  // namespace covkit::detail
