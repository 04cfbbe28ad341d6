// Puts the data files of each gcov stream in its place, so that they pair with their notes as moved data does.
#pragma once

#include <string>
#include <vector>

#include <covkit/format/gcov/detail/stream.hpp>
#include <covkit/load/detail/context.hpp>

namespace covkit::detail::gcov {

inline result<std::vector<input_entry>> unpack_streams(load_context& context, const std::vector<input_entry>& files) {
  std::vector<input_entry> unpacked;
  std::vector<input_entry> notes_at_home;
  bool has_notes = false;
  for (const input_entry& file : files) {
    if (!has_magic(file.magic, stream_magic)) {
      has_notes |= file.path.ends_with(".gcno") || has_magic(file.magic, notes_magic);
      unpacked.push_back(file);
      continue;
    }
    const result<input_file> opened = file.open(read_mode::copy);
    const auto parts = opened.and_then(
        [&](const input_file& whole) { return split_stream(whole.bytes(), {file.name(), {}, file.limits}); });
    if (!parts) {
      COVKIT_TRY(context.skip(parts.error()));
      continue;
    }
    for (const streamed_file& part : *parts) {
      input_entry& data = unpacked.emplace_back(file.beside(std::string(part.path)));
      data.content = input_file(std::string(part.bytes));
      data.in_memory = true;
      if (file.in_memory || !part.path.ends_with(".gcda") || !is_local_path(part.path)) continue;
      notes_at_home.push_back(file.beside(concat(part.path.substr(0, part.path.rfind('.')), ".gcno")));
    }
  }
  // With no build folder named, the notes are looked for where the program was built.
  for (const input_entry& notes : notes_at_home) {
    if (!has_notes && is_regular_file(notes.path)) unpacked.push_back(notes);
  }
  return unpacked;
}

}  // namespace covkit::detail::gcov
