// The steps of load(): find the inputs, give each to its format, and join what they gave.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/recording_layout.hpp>
#include <covkit/io/detail/input_stream.hpp>
#include <covkit/load/detail/inflow.hpp>
#include <covkit/load/detail/input_search.hpp>
#include <covkit/load/detail/joined_sums.hpp>
#include <covkit/load/loader.hpp>

namespace covkit {

namespace detail {

class loader {
 public:
  loader(const load_options& options, const input_formats& table)
      : options_(options), table_(table), context_(options, extras_in(table)) {}

  result<coverage> run(const std::vector<input>& inputs) {
    result<coverage> loaded = context_.finish(read_all(inputs));
    if (loaded) context_.rules().warn_unused();
    return loaded;
  }

 private:
  // A reader holds its largest record, which in C++ can be a fifth of the result. Six of them at once take less than
  // three times the memory of two, and still read several gigabytes a second.
  static constexpr std::size_t most_large_readers = 6;
  static constexpr std::size_t large_input = std::size_t{1} << 20;

  /// What the first pass leaves of an input.
  struct remainder {
    /// Set if the file waits to be read together with others.
    const input_format* format = nullptr;
    std::vector<input_piece> pieces = {};
  };

  static extras_maker extras_in(const input_formats& table) noexcept {
    for (const input_format& format : table) {
      if (steps_of(format).extras != nullptr) return steps_of(format).extras;
    }
    return nullptr;
  }

  bool needs_extras() const noexcept {
    const noise_options& noise = options_.noise;
    return noise.branch || noise.brace || noise.exception || noise.exclude_lines || noise.exclude_branches ||
           noise.exclude_functions || !options_.exception_branches || (options_.on_filtered && !options_.external) ||
           options_.refine || options_.index_tests || !options_.per_test.empty();
  }

  result<coverage> read_all(const std::vector<input>& inputs) {
    if (context_.extras() == nullptr && needs_extras()) {
      return error{error_code::argument,
                   "noise filters, a per-test index and a last step need formats::extras() in the table"};
    }
    COVKIT_TRY(find(inputs));
    COVKIT_TRY(
        context_.run("reading", files_.size(), [this](std::size_t i, load_task& task) { return read(i, task); }));
    COVKIT_TRY(read_pieces());
    for (const input_format& format : table_) {
      const auto read_together = steps_of(format).read_together;
      if (read_together == nullptr) continue;
      if (const auto files = members(format); !files.empty()) COVKIT_TRY(read_together(context_, files));
    }
    finder_.warn_of_empty_folders();
    COVKIT_ASSIGN(coverage all, join_sums(context_, {}));
    for (const input_format& format : table_) {
      const auto read_against = steps_of(format).read_against;
      const auto files = members(format);
      if (read_against == nullptr || files.empty()) continue;
      COVKIT_TRY(read_against(context_, files, all));
      COVKIT_ASSIGN(all, join_sums(context_, all));
    }
    if (!context_.saw_path() && !options_.allow_empty) {
      return error{error_code::no_data, "the input holds no coverage data", {inputs.size() == 1 ? inputs[0].name : ""}};
    }
    context_.warn_of_newer_sources();
    return context_.extras() != nullptr ? context_.extras()->finish(all) : all;
  }

  folder_search search_for_table() const {
    folder_search search{{},
                         "; name reports such as tracefiles one by one",
                         options_.subfolders,
                         options_.follow_links,
                         options_.allow_empty || !options_.per_test.empty()};
    if (context_.extras() != nullptr) search.unlisted_endings.emplace_back(recording_ending);
    for (const input_format& format : table_) {
      for (const std::string& ending : format.endings) search.endings.push_back(ending);
    }
    return search;
  }

  result<void> find(const std::vector<input>& inputs) {
    std::vector<input_entry> named;
    for (const input& each : inputs) {
      named.push_back(
          {each.name, {}, {}, false, each.test_name.empty() ? options_.test_name : each.test_name, each.base_folder});
      if (each.bytes) named.back().borrow(*each.bytes);
    }
    COVKIT_ASSIGN(files_, finder_.find(std::move(named)));
    context_.empty_folders = &finder_.empty_folders();
    if (context_.extras() != nullptr) {
      COVKIT_ASSIGN(files_, context_.extras()->find_tests(std::move(files_), search_for_table().endings));
    }
    left_.resize(files_.size());
    return {};
  }

  result<void> read(std::size_t index, load_task& task) {
    const input_entry& from = files_[index];
    // A build tree has thousands of files, which are not opened twice.
    if (const input_format* format = from.folder.empty() ? nullptr : by_ending(from.path); format && !format->read) {
      left_[index].format = format;
      return {};
    }
    task.enter(from);
    if (from.is_pipe()) {
      COVKIT_ASSIGN(files_[index].content, read_pipe(from, task));
      if (!from.content) return {};
    }
    COVKIT_ASSIGN(std::optional<input_file> file, from.open_packed(options_.mode));
    if (is_gzip(file->bytes())) {
      const auto open = [&](std::string_view start) { return stream_for(from, start, task); };
      inflow arriving(open);
      COVKIT_TRY(gunzip(file->bytes(), arriving, task.reading(from.name())));
      COVKIT_ASSIGN(file, arriving.finish());
      if (!file) return {};
    }
    COVKIT_ASSIGN(file, decode_text(*file, from.name()));
    return read_whole(index, task, *file);
  }

  /// The whole content, or nothing if it was streamed.
  result<std::optional<input_file>> read_pipe(const input_entry& from, load_task& task) const {
    COVKIT_ASSIGN(input_stream pipe, input_stream::open(from.path));
    std::string block(inflow::block_size, '\0');
    COVKIT_ASSIGN(std::size_t got, pipe.read(block));
    stream_reader stream = got == block.size() ? stream_for(from, block, task) : stream_reader();
    if (!stream)
      return pipe.whole(read_mode::copy, {block.data(), got}).transform([](input_file all) {
        return std::optional(std::move(all));
      });
    const auto open = [&](std::string_view) { return std::move(stream); };
    inflow arriving(open);
    while (got != 0) {
      COVKIT_TRY(arriving.write({block.data(), got}));
      COVKIT_ASSIGN(got, pipe.read(block));
    }
    return arriving.finish();
  }

  stream_reader stream_for(const input_entry& from, std::string_view start, load_task& task) const {
    const input_format* const format = recognise(start, table_);
    if (format == nullptr || steps_of(*format).open_stream == nullptr) return {};
    task.scope()->survey = survey_of(*format, from, input_file(std::string(start)));
    return steps_of(*format).open_stream(task);
  }

  static std::function<void(load_task&)> survey_of(const input_format& format, const input_entry& from,
                                                   const input_file& file) {
    return [&format, &from, file](load_task& lister) {
      task_reading reading(lister, from, file, steps_of(format).from);
      static_cast<void>(format.read(reading));  // Any error shows again when the input is read in earnest.
    };
  }

  result<void> read_whole(std::size_t index, load_task& task, const input_file& file) {
    const input_entry& from = files_[index];
    // The name decides last, so that a damaged file gets its error from the right reader.
    const input_format* format = recognise(file.bytes(), table_);
    if (format == nullptr) format = by_ending(from.path);
    if (format == nullptr && trim(without_bom(file.bytes())).empty()) {
      warn(task.reading({}).on_warning, warning_kind::empty_input, "the file is empty; was its test killed?",
           {from.name()});
      context_.note_incomplete(from.test_name);
      return {};
    }
    if (format == nullptr) format = last_resort();
    if (format == nullptr) return unknown_format(from, file.bytes());
    if (!format->read) {
      files_[index].magic = file.bytes().substr(0, sizeof(std::uint64_t));
      left_[index].format = format;
      return {};
    }
    task.scope()->survey = survey_of(*format, from, file);
    const format_steps& steps = steps_of(*format);
    // With keep_going a file must fail as a whole.
    if (steps.cut != nullptr && is_worth_cutting(index) && !options_.keep_going) {
      left_[index].pieces = steps.cut(task, file, context_.workers().at_most(context_.threads() / files_.size()));
      if (context_.threads() > readers()) file.release(file.bytes());  // A search for many seams touches most of it.
      if (!left_[index].pieces.empty()) return {};
    }
    // A large file waits for the pieces before it, if opening it again costs little or too many threads would read.
    const bool waits = (steps.cut != nullptr && input_entry::is_mapped(file)) || context_.threads() > readers();
    if (!waits || file.bytes().size() < large_input) return read_as(*format, from, file, task);
    // The file is closed while it waits, if it can be opened again.
    left_[index].pieces.emplace_back([this, format, &from](load_task& later) -> result<void> {
      later.enter(from);
      COVKIT_ASSIGN(const input_file again, from.open(options_.mode));
      return read_as(*format, from, again, later);
    });
    return {};
  }

  std::size_t readers() const noexcept { return std::min(context_.threads(), most_large_readers); }

  /// Only pieces keep all threads busy to the end. And threads that began with a file each would all meet each new
  /// source at the same time, and wait for the one that enters it.
  bool is_worth_cutting(std::size_t index) const noexcept {
    return index == 0 || index + readers() > files_.size() || files_.size() < 2 * readers();
  }

  static result<void> read_as(const input_format& format, const input_entry& from, const input_file& file,
                              load_task& task) {
    task.scope()->survey = survey_of(format, from, file);
    task_reading reading(task, from, file, steps_of(format).from);
    return format.read(reading);
  }

  const input_format* by_ending(std::string_view name) const {
    for (const input_format& format : table_) {
      const std::string_view own = steps_of(format).own_ending;
      if (has_ending(name, format.endings) || (!own.empty() && name.ends_with(own))) return &format;
    }
    return nullptr;
  }

  const input_format* last_resort() const {
    for (const input_format& format : table_) {
      if (steps_of(format).is_last_resort) return &format;
    }
    return nullptr;
  }

  error unknown_format(const input_entry& from, std::string_view bytes) const {
    std::string names;
    for (const input_format& format : table_) {
      if (!format.name.empty()) names += concat(format.name, ", ");
    }
    return {error_code::unsupported,
            concat("expected one of the formats ", names, "found ", excerpt(bytes)),
            {from.name()}};
  }

  result<void> read_pieces() {
    std::vector<input_piece> all;
    for (remainder& each : left_) {
      for (input_piece& piece : std::exchange(each.pieces, {})) all.push_back(std::move(piece));
    }
    // A file is unmapped with its last piece.
    const auto read_piece = [&](std::size_t i, load_task& task) { return std::exchange(all[i], {})(task); };
    return context_.run("reading", all.size(), read_piece, most_large_readers);
  }

  std::vector<input_entry> members(const input_format& format) {
    std::vector<input_entry> found;
    for (std::size_t i = 0; i < files_.size(); ++i) {
      if (left_[i].format != &format) continue;
      left_[i].format = nullptr;
      found.push_back(std::move(files_[i]));
    }
    return found;
  }

  const load_options& options_;
  const input_formats& table_;
  load_context context_;
  input_finder finder_{context_, search_for_table()};
  std::vector<input_entry> files_;
  std::vector<remainder> left_;
};

COVKIT_API result<coverage> load_inputs(const std::vector<input>& inputs, const load_options& options,
                                        const input_formats& table) {
  for (const input_format& format : table) {
    if (format.read || format.steps != nullptr) continue;
    return error{error_code::argument, concat("the format ", excerpt(format.name), " has no read function")};
  }
  return loader(options, table).run(inputs);
}

}  // namespace detail

COVKIT_API result<coverage> load(const std::vector<std::string>& names, const load_options& options,
                                 const input_formats& table) {
  std::vector<input> inputs;
  inputs.reserve(names.size());
  for (const std::string& name : names) inputs.push_back({name});
  for (const path_mapping& rule : options.input_folders) {
    bool used = false;
    for (input& each : inputs) {
      if (!detail::is_same_input(each.name, rule.from)) continue;
      each.base_folder = rule.to;
      used = true;
    }
    if (!used)
      return error{error_code::argument, "a folder is given for it, but it is not among the inputs", {rule.from}};
  }
  return detail::load_inputs(inputs, options, table);
}

}  // namespace covkit
