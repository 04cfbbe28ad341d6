// Tracefiles in load(): large ones are cut into pieces for the threads, and what has been read
// is given back to the system as the reader moves on.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/format/lcov/reader.hpp>
#include <covkit/load/detail/context.hpp>

namespace covkit::detail {

inline bool is_tracefile(std::string_view text) noexcept {
  for (text = without_bom(text); !text.empty();) {
    const std::string_view line = trim(take_until(text, '\n'));
    if (!line.empty() && line.front() != '#') return line.starts_with("TN:") || line.starts_with("SF:");
  }
  return false;
}

struct tracefile_piece {
  std::string name;
  input_file file;
  std::string_view text;
};

/// Cuts only before a TN record that follows a section, since nothing carries over there.
inline std::vector<tracefile_piece> cut_tracefile(const std::string& name, const input_file& file, std::size_t pieces) {
  constexpr std::size_t smallest_piece = std::size_t{1} << 20;
  constexpr std::size_t longest_search = std::size_t{1} << 22;
  constexpr std::string_view seam = "end_of_record\nTN:";
  std::string_view rest = file.bytes();
  const std::size_t size = std::max(rest.size() / pieces, smallest_piece);
  std::vector<tracefile_piece> cut;
  while (rest.size() > size + smallest_piece && rest.starts_with("TN:")) {
    const std::string_view window = rest.substr(size, longest_search);
    const std::size_t found = window.find(seam);
    if (found == std::string_view::npos) break;
    const std::size_t end = size + found + seam.find('T');
    cut.push_back({name, file, rest.substr(0, end)});
    rest.remove_prefix(end);
  }
  cut.push_back({name, file, rest});
  return cut;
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

  constexpr std::size_t release_step = std::size_t{1} << 22;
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
