// Tracefiles in load(): large ones are cut into pieces for the threads, and what has been read
// is given back to the system as the reader moves on.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/format/lcov/detail/seams.hpp>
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
  /// The fields of the TN record that holds at its start.
  std::string_view test_name = {};
};

inline constexpr std::size_t release_step = std::size_t{1} << 22;

inline std::optional<std::string_view> last_test_name(const tracefile_piece& piece) {
  // Pages that go back must be mapped in again for the reader, which pays only for a large file.
  const bool large = piece.file.bytes().size() > 8 * release_step;
  for (std::string_view rest = piece.text; !rest.empty();) {
    const std::size_t start = rest.size() > release_step ? rest.rfind('\n', rest.size() - release_step) + 1 : 0;
    const std::optional<std::string_view> found = tracefile::last_test_name(rest.substr(start));
    if (large) piece.file.release(rest.substr(start));
    if (found) return found;
    rest = rest.substr(0, start);
  }
  return std::nullopt;
}

inline std::vector<tracefile_piece> cut_tracefile(const std::string& name, const input_file& file,
                                                  std::size_t threads) {
  constexpr std::size_t smallest_piece = std::size_t{1} << 20;
  std::string_view rest = file.bytes();
  const std::size_t size = threads == 1 ? rest.size() : std::max(rest.size() / (8 * threads), smallest_piece);
  std::vector<tracefile_piece> cut;
  while (rest.size() > size + smallest_piece) {
    const std::size_t end = size + tracefile::first_seam(rest.substr(size));
    if (end == rest.size()) break;
    cut.push_back({name, file, rest.substr(0, end)});
    rest.remove_prefix(end);
  }
  cut.push_back({name, file, rest});

  std::vector<std::optional<std::string_view>> names(cut.size() - 1);
  parallel_for(names.size(), threads, [&](std::size_t i, std::size_t) { names[i] = last_test_name(cut[i]); });
  for (std::size_t i = 0; i < names.size(); ++i) cut[i + 1].test_name = names[i].value_or(cut[i].test_name);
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
  if (piece.text.data() != piece.file.bytes().data()) tracefile::reader_access::resume(sections, piece.test_name);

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
