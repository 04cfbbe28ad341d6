// Tracefiles in load(): whole, in pieces or as a stream. What has been read is given back to the system.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/format/lcov/detail/parser.hpp>
#include <covkit/load/detail/format_steps.hpp>
#include <covkit/load/detail/tracefile_pieces.hpp>
#include <covkit/load/lcov.hpp>

namespace covkit {

namespace detail::tracefile {

inline bool is_tracefile(std::string_view text) noexcept {
  // It looks for no line end but a comment's, since JSON or XML may be one line of gigabytes.
  for (text = trim(without_bom(text)); text.starts_with('#'); text = trim(text)) take_until(text, '\n');
  return text.starts_with("TN:") || text.starts_with("SF:");
}

inline std::uint64_t count_lines(std::string_view text) noexcept {
  return static_cast<std::uint64_t>(std::count(text.begin(), text.end(), '\n'));
}

inline bool has_counts(const file_view& file) noexcept {
  bool found = false;
  for_each_kind([&](auto kind) {
    const counters_view counts = kind.of(file).counts;
    found = found || best_kernels().find_nonzero(counts.bytes().data(), counts.size()) != counts.size();
  });
  return found;
}

/// Whole sections of a tracefile.
struct stretch {
  std::string name;
  std::string_view text;
  /// The file that `text` lies in. Empty for a stream.
  input_file file = {};
  /// The lines of a stream that came before.
  std::uint64_t lines_before = 0;
  /// Unless the stretch is the first: the fields of the TN record that holds at its start.
  std::optional<std::string_view> test_name = {};
};

inline result<void> read_stretch(load_task& task, const stretch& part) {
  const std::string_view whole = part.file.bytes().empty() ? part.text : part.file.bytes();
  std::optional<std::uint64_t> lines_before;  // Counted only if there is something to say.
  const auto relocated = [&](auto note) {
    if (!lines_before) lines_before = part.lines_before + count_lines({whole.data(), part.text.data()});
    note.where = {part.name, note.where.line == 0 ? 0 : note.where.line + *lines_before};
    return note;
  };
  read_options options = task.reading(part.name);
  options.on_warning = [&, inner = options.on_warning](const warning& note) { inner(relocated(note)); };
  parser sections(part.text, std::move(options));
  if (task.options().exact_test_names || task.context().indexes_tests()) sections.keep_exact_test_names();
  if (part.test_name) sections.resume(*part.test_name);

  const std::size_t step = release_step(task.context().threads());
  std::size_t released = 0;
  const source_file* source = nullptr;
  std::size_t start = 0;
  const std::string_view given_name = task.scope()->test_name;
  const auto wanted = [&](std::string_view recorded) {
    if (sections.offset() - released >= step && !part.file.bytes().empty()) {
      part.file.release(part.text.substr(released, sections.offset() - released));
      released = sections.offset();
      task.reached(released, part.text.size());
    }
    // Taking a section is the only way to get the reader to return.
    source = task.place(recorded);
    if (source == nullptr) return task.options().stop.stop_requested();
    start = sections.offset();
    return !source->idle.is_start_of(part.text.substr(start), given_name.empty() ? sections.test_name() : given_name);
  };
  for (;;) {
    const result<const file_view*> next = sections.next_if(wanted);
    if (!next) return relocated(next.error());
    COVKIT_TRY(task.context().check_stop());
    if (*next == nullptr) break;
    if (const result<void> added = task.put(**next, *source, origin::report); !added) return relocated(added.error());
    // With keep_going the record may yet be taken back, and a warning is given for each repeat.
    if (task.options().keep_going || lines_before || has_counts(**next)) continue;
    source->idle.remember(part.text.substr(start, sections.offset() - start),
                          given_name.empty() ? (*next)->test_name : given_name);
  }
  if (part.text.size() != whole.size()) part.file.release(part.text.substr(released));
  return {};
}

inline result<void> read_whole(input_reading& input) {
  const task_reading& from = task_reading::of(input);
  return read_stretch(from.task(), {from.entry().name(), from.bytes(), from.file()});
}

inline std::vector<input_piece> cut(load_task& task, const input_file& file, const crew& searchers) {
  const std::vector<std::string_view> texts = cut_tracefile(file.bytes(), task.context().threads(), searchers);
  if (texts.size() == 1) return {};
  const auto names = std::make_shared<piece_test_names>(file, texts, release_step(task.context().threads()));
  std::vector<input_piece> pieces;
  pieces.reserve(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    pieces.emplace_back([scope = task.scope(), file, names, text = texts[i], i](load_task& reader) {
      reader.enter(scope);
      // The next piece needs this, and here the search also brings the text into the cache for the reader.
      names->last_in(i);
      return read_stretch(reader,
                          {scope->name, text, file, 0, i == 0 ? std::nullopt : std::optional(names->at_start_of(i))});
    });
  }
  return pieces;
}

inline stream_reader open_stream(load_task& task) {
  return [&task, lines = std::uint64_t{0}, test_name = std::optional<std::string>()](
             std::string_view text, bool is_last) mutable -> result<std::size_t> {
    if (!is_last) text = text.substr(0, last_seam(text));
    if (text.empty()) return std::size_t{0};
    COVKIT_TRY(read_stretch(task, {task.scope()->name, text, {}, lines, test_name}));
    lines += count_lines(text);
    const std::optional<std::string_view> last = last_test_name(text);
    if (last || !test_name) test_name = last.value_or("");
    return text.size();
  };
}

inline constexpr format_steps steps{.is_last_resort = true, .cut = cut, .open_stream = open_stream};

}  // namespace detail::tracefile

COVKIT_API input_format formats::lcov() {
  namespace tracefile = detail::tracefile;
  return {"lcov", tracefile::is_tracefile, tracefile::read_whole, {}, &tracefile::steps};
}

}  // namespace covkit
