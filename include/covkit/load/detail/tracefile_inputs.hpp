// Tracefiles in load(). What has been read is given back to the system as the reader moves on.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/format/lcov/reader.hpp>
#include <covkit/load/detail/context.hpp>
#include <covkit/load/detail/tracefile_pieces.hpp>

namespace covkit::detail {

inline bool is_tracefile(std::string_view text) noexcept {
  for (text = without_bom(text); !text.empty();) {
    const std::string_view line = trim(take_until(text, '\n'));
    if (!line.empty() && line.front() != '#') return line.starts_with("TN:") || line.starts_with("SF:");
  }
  return false;
}

inline result<void> read_tracefile(load_task& task, const tracefile_piece& piece) {
  std::optional<std::uint64_t> lines_before;  // Counted only if there is something to say.
  const auto relocated = [&](auto note) {
    if (!lines_before) {
      lines_before = static_cast<std::uint64_t>(std::count(piece.file.bytes().data(), piece.text.data(), '\n'));
    }
    note.where = {piece.name, note.where.line == 0 ? 0 : note.where.line + *lines_before};
    return note;
  };
  read_options options = task.reading(piece.name);
  options.on_warning = [&, inner = options.on_warning](const warning& note) { inner(relocated(note)); };
  lcov::reader sections(piece.text, std::move(options));
  if (piece.test_names) {
    // The next piece needs this, and here the search also brings the text into the cache for the reader.
    piece.test_names->last_in(piece.index);
    if (piece.index != 0) tracefile::reader_access::resume(sections, piece.test_names->at_start_of(piece.index));
  }

  std::size_t released = 0;
  std::optional<std::string> path;
  const auto wanted = [&](std::string_view recorded) {
    if (sections.offset() - released >= release_step) {
      piece.file.release(piece.text.substr(released, sections.offset() - released));
      released = sections.offset();
      task.reached(released, piece.text.size());
    }
    path = task.place(recorded);
    return path.has_value();
  };
  for (;;) {
    const result<const file_view*> next = sections.next_if(wanted);
    if (!next) return relocated(next.error());
    if (*next == nullptr) break;
    file_view file = **next;
    file.path = *path;
    if (const result<void> added = task.put_placed(file, origin::report); !added) return relocated(added.error());
  }
  if (piece.text.size() != piece.file.bytes().size()) piece.file.release(piece.text.substr(released));
  return {};
}

}  // namespace covkit::detail
