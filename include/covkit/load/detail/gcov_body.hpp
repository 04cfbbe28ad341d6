// gcov's files in load(): notes with their data, JSON and text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/codec/xxh64.hpp>
#include <covkit/core/detail/sorted_order.hpp>
#include <covkit/format/gcov/json_reader.hpp>
#include <covkit/format/gcov/reader.hpp>
#include <covkit/format/gcov/text_reader.hpp>
#include <covkit/load/detail/format_steps.hpp>
#include <covkit/load/detail/gcov_pairs.hpp>
#include <covkit/load/detail/gcov_streams.hpp>
#include <covkit/load/detail/report_kinds.hpp>
#include <covkit/load/extras.hpp>
#include <covkit/load/gcov.hpp>
#include <covkit/model/detail/test_groups.hpp>
#include <covkit/model/detail/test_sum.hpp>

namespace covkit::detail {
namespace gcov {

/// The relative source names that a reader comes across. It reads no counts.
template <class Reader>
std::vector<std::string> relative_names(Reader&& names) {
  std::vector<std::string> found;
  // Any error shows again when the input is read in earnest.
  static_cast<void>(names.next_if([&](std::string_view path) {
    if (!is_absolute(path)) found.emplace_back(path);
    return false;
  }));
  return found;
}

/// For input that does not say where the compiler ran: the nearest folder, from that of `file` upward, from which the
/// most sources can be found. Empty if none can.
inline std::string guess_compile_folder(const std::string& file, const std::vector<std::string>& sources) {
  const std::string start = absolute_path(file);
  std::string_view best;
  std::size_t most = 0;
  for (std::string_view folder = parent_path(start); most < sources.size(); folder = parent_path(folder)) {
    const auto exists = [&](const std::string& name) { return path_exists(join_path(folder, name)); };
    const auto found = static_cast<std::size_t>(std::count_if(sources.begin(), sources.end(), exists));
    if (found > most) best = folder;
    most = std::max(most, found);
    if (parent_path(folder).empty() || parent_path(folder) == folder) break;
  }
  return std::string(best);
}

inline covkit::gcov::reader_options reader_options_for(const load_task& task) {
  const load_options& options = task.options();
  std::string folder = task.scope()->base_folder;
  if (folder.empty() && !options.base_folder.empty()) folder = absolute_path(options.base_folder);
  // Instances add up by position, so a later filter would take one's condition along with another's exception.
  // The exception filter counts the records in the last block, and removes them.
  return {std::move(folder), !options.exception_branches || options.noise.exception, UINT32_MAX};
}

/// Reads one object. With keep_going, bad data files are skipped, and the object counts if any is good.
class object_capture {
 public:
  object_capture(load_task& task, const object_files& files, shared_roster tests)
      : task_(task), files_(files), options_(task.reading(files.notes.name())), roster_(std::move(tests)) {}

  result<void> run() {
    COVKIT_ASSIGN(const input_file notes, files_.notes.open(task_.options().mode));
    const read_options quiet{options_.name, {}, options_.limits};
    notes_reader start(quiet);
    COVKIT_TRY(start.open(notes.bytes()));
    COVKIT_TRY(read_counters(start.header()));

    input_scope& scope = task_.enter(files_.notes);
    covkit::gcov::reader_options how = reader_options_for(task_);
    if (how.base_folder.empty() && start.folder().empty() && !files_.notes.in_memory) {
      const std::string& path = files_.notes.path;
      how.base_folder = guess_compile_folder(path, relative_names(covkit::gcov::reader(notes.bytes(), {}, quiet)));
      if (how.base_folder.empty()) how.base_folder = parent_path(absolute_path(path));
    }
    scope.compile_folders = {fold_path(how.base_folder.empty() ? start.folder() : how.base_folder)};
    if (!files_.notes.in_memory) scope.built = modified_at(files_.notes.path);
    scope.survey = [notes, quiet, how](load_task& lister) {
      static_cast<void>(lister.read(covkit::gcov::reader(notes.bytes(), {}, quiet, how), origin::compiler));
    };
    if (tests_) return read_with_tests(notes.bytes(), how);
    for (auto& [test_name, counters] : by_test_) {
      scope.test_name = test_name;
      COVKIT_TRY(task_.read(covkit::gcov::reader(notes.bytes(), std::move(counters), options_, how), origin::compiler));
    }
    return {};
  }

 private:
  std::string_view test_of(const input_entry& data) const noexcept {
    if (!task_.options().test_names) return {};
    return data.test_name.empty() ? files_.notes.test_name : data.test_name;
  }

  result<void> read_counters(const header& notes) {
    if (files_.data.empty()) by_test_[files_.notes.test_name];
    std::map<std::string_view, std::vector<const input_entry*>> tests;
    for (const input_entry& data : files_.data) tests[test_of(data)].push_back(&data);
    if (roster_ && !tests.empty()) tests_.emplace(roster_);
    for (const auto& [test, files] : tests) {
      covkit::gcov::profile counters;
      std::vector<const input_entry*> good;
      for (const input_entry* data : files) {
        const result<void> added = add_data(*data, notes, counters);
        if (added) {
          good.push_back(data);
        } else {
          task_.context().note_incomplete(test);
          COVKIT_TRY(task_.skip(added.error()));
        }
      }
      if (good.empty()) continue;
      if (tests_) {
        const auto mark = tests_->join(test, digest_of(profile_access::store(counters)));
        if (mark) unsolved_.emplace_back(*mark, std::move(good));
      }
      COVKIT_TRY(add_to(by_test_[std::string(tests_ ? "" : test)], std::move(counters)));
    }
    return {};
  }

  result<void> add_data(const input_entry& data, const header& notes, covkit::gcov::profile& sum) {
    COVKIT_ASSIGN(const input_file file, data.open(read_mode::locked));
    COVKIT_ASSIGN(covkit::gcov::profile more, covkit::gcov::profile::read(file.bytes(), task_.reading(data.name())));
    COVKIT_TRY(check_stamp(notes, profile_access::store(more), options_));
    return add_to(sum, std::move(more));
  }

  result<void> add_to(covkit::gcov::profile& sum, covkit::gcov::profile more) const {
    if (!sum.empty()) return sum.add(more, 1, options_.on_warning);
    sum = std::move(more);
    return {};
  }

  /// Of the counters that a function has if it ran. Summaries differ from test to test, and change no count.
  static std::uint64_t digest_of(const counter_store& store) {
    std::vector<std::uint64_t> words;
    for (const function_counters& each : store.functions) {
      for (const counter_slice& slice : store.slices_of(each)) {
        const std::span<const std::uint64_t> values = store.values(slice);
        if (std::all_of(values.begin(), values.end(), [](std::uint64_t count) { return count == 0; })) continue;
        words.push_back(std::uint64_t{each.ident} << 32 | slice.kind);
        words.insert(words.end(), values.begin(), values.end());
      }
    }
    return xxh64(counters_view(words).bytes());
  }

  /// The counts are those of the summed counters. Each group of tests is solved by itself, only to learn what it ran.
  result<void> read_with_tests(std::string_view notes, const covkit::gcov::reader_options& how) {
    if (by_test_.empty()) return {};
    task_.scope()->test_name.clear();
    const read_options quiet{options_.name, {}, options_.limits};
    notes_reader start(quiet);
    COVKIT_TRY(start.open(notes));
    const source_file* source = nullptr;
    const path_filter wanted = [&](std::string_view path) { return (source = task_.place(path)) != nullptr; };
    std::map<std::string, test_sum, std::less<>> ran;
    for (const auto& [mark, files] : unsolved_) {
      COVKIT_TRY(task_.context().check_stop());
      covkit::gcov::profile counters;
      for (const input_entry* data : files) COVKIT_TRY(add_data(*data, start.header(), counters));
      for (covkit::gcov::reader group(notes, std::move(counters), quiet, how);;) {
        COVKIT_ASSIGN(const file_view* file, group.next_if(wanted));
        if (file == nullptr) break;
        ran[std::string(file->path)].add(*file, tests_->table(), mark);
      }
    }
    tests_->close();
    test_table_builder sets(roster_);
    for (covkit::gcov::reader all(notes, std::move(by_test_.begin()->second), options_, how);;) {
      COVKIT_ASSIGN(const file_view* file, all.next_if(wanted));
      if (file == nullptr) return {};
      file_view record = *file;
      const test_marks marks = ran[std::string(record.path)].finish(record, sets);
      record.tests = marks.index();
      COVKIT_TRY(task_.put(record, *source, origin::compiler));
    }
  }

  load_task& task_;
  const object_files& files_;
  read_options options_;
  /// Null unless tests go into an index.
  shared_roster roster_;
  /// With an index, it has only the sum of all tests.
  std::map<std::string, covkit::gcov::profile> by_test_;
  std::optional<test_groups> tests_;
  /// The files of one test of each group. They are read again, so that memory does not grow with the tests.
  std::vector<std::pair<test_mark, std::vector<const input_entry*>>> unsolved_;
};

}  // namespace gcov

inline bool is_gcov_file(std::string_view bytes) {
  return gcov::has_magic(bytes, gcov::notes_magic) || gcov::has_magic(bytes, gcov::data_magic) ||
         gcov::has_magic(bytes, gcov::stream_magic);
}

inline result<void> load_gcov(load_context& context, const std::vector<input_entry>& named) {
  COVKIT_ASSIGN(const std::vector<input_entry> files, gcov::unpack_streams(context, named));
  const gcov_objects wanted = context.options().objects;
  std::vector<input_entry> spare_notes;
  for (const std::string& folder : context.options().notes_folders) {
    COVKIT_ASSIGN(const std::vector<std::string> found, search_folder(folder, {".gcno"}));
    for (const std::string& path : found)
      spare_notes.push_back({.path = path, .folder = folder, .limits = context.options().limits});
  }
  gcov::file_pairer pairs(files, wanted != gcov_objects::baseline, spare_notes);
  for (const error& each : pairs.unpaired) COVKIT_TRY(context.skip(each));
  const auto never_ran = [](const gcov::object_files& each) { return each.data.empty(); };
  if (wanted == gcov_objects::executed) std::erase_if(pairs.objects, never_ran);
  if (wanted == gcov_objects::all && !pairs.objects.empty() &&
      std::all_of(pairs.objects.begin(), pairs.objects.end(), never_ran)) {
    const input_entry& notes = pairs.objects.front().notes;
    warn(context.on_warning(), warning_kind::no_counters,
         "there are notes but not one .gcda file, so all counts are 0; run the tests, or also name the folder where "
         "GCOV_PREFIX sent their data",
         {notes.folder.empty() ? notes.name() : notes.folder});
  }

  // Object files differ a thousandfold in size.
  const std::vector<std::size_t> order =
      largest_first(pairs.objects.size(), [&](std::size_t i) { return file_size(pairs.objects[i].notes.path); });
  const shared_roster tests = context.indexes_tests() ? context.all_tests() : nullptr;
  return context.run("solving", order.size(), [&](std::size_t index, load_task& task) {
    return gcov::object_capture(task, pairs.objects[order[index]], tests).run();
  });
}

inline bool is_gcov_text(std::string_view text) {
  if (starts_as_json(text)) return json_kind_of(text).format == "gcov-text";
  if (starts_as_xml(text)) return false;
  text = trim(without_bom(text));
  std::string_view row = trim(take_until(text, '\n'));
  // A Callgrind profile may start with "version:" too.
  if (row.starts_with("version:")) row = trim(text);
  return gcov::annotated_rows::source_name(row) || gcov::intermediate_rows::source_name(row);
}

inline result<void> read_gcov_text(input_reading& input) {
  load_task& task = task_reading::of(input).task();
  const input_entry& from = task_reading::of(input).entry();
  const std::string_view text = input.bytes();
  covkit::gcov::reader_options how = gcov::reader_options_for(task);
  const read_options options = input.options();
  if (starts_as_json(text)) return task.read(covkit::gcov::json_reader(text, options, how), origin::compiler);
  if (how.base_folder.empty() && !from.in_memory) {
    how.base_folder = gcov::guess_compile_folder(from.path, gcov::relative_names(covkit::gcov::text_reader(text)));
  }
  return task.read(covkit::gcov::text_reader(text, options, how), origin::compiler);
}

}  // namespace covkit::detail

COVKIT_API covkit::input_format covkit::formats::gcov() {
  static constexpr detail::format_steps steps{
      .from = detail::origin::compiler, .read_together = detail::load_gcov, .extras = detail::start_extras};
  return {"gcov", detail::is_gcov_file, {}, {".gcno", ".gcda"}, &steps};
}

COVKIT_API covkit::input_format covkit::formats::gcov_text() {
  static constexpr detail::format_steps steps{.extras = detail::start_extras};
  return {"gcov-text", detail::is_gcov_text, detail::read_gcov_text, {}, &steps};
}
