// gcov's files in load(): notes with their data, JSON and text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/format/gcov/json_reader.hpp>
#include <covkit/format/gcov/reader.hpp>
#include <covkit/format/gcov/text_reader.hpp>
#include <covkit/load/detail/context.hpp>
#include <covkit/load/detail/gcov_pairs.hpp>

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

inline covkit::gcov::reader_options reader_options_for(const load_options& options) {
  return {options.base_folder.empty() ? "" : absolute_path(options.base_folder), !options.exception_branches};
}

/// Reads one object. With keep_going, data files that are bad go to `skipped`, and the object counts if any is good.
class object_capture {
 public:
  object_capture(load_task& task, const object_files& files, std::vector<error>& skipped)
      : task_(task), files_(files), skipped_(skipped), options_(task.reading(files.notes.name())) {}

  result<void> run() {
    COVKIT_ASSIGN(const input_file notes, files_.notes.open(task_.options().mode));
    const read_options quiet{options_.name, {}, options_.limits};
    notes_reader start(quiet);
    COVKIT_TRY(start.open(notes.bytes()));
    for (const input_entry& data : files_.data) {
      const result<void> added = add_data(data, start.header());
      if (!added && !task_.options().keep_going) return added.error();
      if (!added) skipped_.push_back(added.error());
    }
    if (!files_.data.empty() && counters_.empty()) return {};
    covkit::gcov::reader_options how = reader_options_for(task_.options());
    if (how.base_folder.empty() && start.folder().empty()) {
      const std::string& path = files_.notes.path;
      how.base_folder = guess_compile_folder(path, relative_names(covkit::gcov::reader(notes.bytes(), {}, quiet)));
      if (how.base_folder.empty()) how.base_folder = parent_path(absolute_path(path));
    }
    return task_.read(covkit::gcov::reader(notes.bytes(), std::move(counters_), options_, how), origin::compiler);
  }

 private:
  result<void> add_data(const input_entry& data, const header& notes) {
    COVKIT_ASSIGN(const input_file file, data.open(task_.options().mode));
    COVKIT_ASSIGN(covkit::gcov::profile more, covkit::gcov::profile::read(file.bytes(), task_.reading(data.name())));
    COVKIT_TRY(check_stamp(notes, profile_access::store(more), options_));
    if (!counters_.empty()) return counters_.add(more, 1, options_.on_warning);
    counters_ = std::move(more);
    return {};
  }

  load_task& task_;
  const object_files& files_;
  std::vector<error>& skipped_;
  read_options options_;
  covkit::gcov::profile counters_;
};

/// Object files differ a thousandfold in size, and a large one that starts last would leave the other threads idle.
inline std::vector<std::size_t> largest_first(const std::vector<object_files>& objects) {
  std::vector<std::uintmax_t> sizes;
  for (const object_files& each : objects) {
    sizes.push_back(file_size(each.notes.path));
  }
  std::vector<std::size_t> order(objects.size());
  std::iota(order.begin(), order.end(), 0);
  sort_stably(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return sizes[a] > sizes[b]; });
  return order;
}

inline bool is_json(std::string_view text) noexcept { return trim(without_bom(text)).starts_with('{'); }

}  // namespace gcov

inline bool is_gcov_file(std::string_view bytes) {
  return gcov::has_magic(bytes, gcov::notes_magic) || gcov::has_magic(bytes, gcov::data_magic);
}

inline result<void> load_gcov(load_context& context, const std::vector<input_entry>& files) {
  const gcov_objects wanted = context.options().objects;
  gcov::file_pairer pairs(files, wanted != gcov_objects::baseline);
  for (const error& each : pairs.unpaired) COVKIT_TRY(context.skip(each));
  if (wanted == gcov_objects::executed)
    std::erase_if(pairs.objects, [](const auto& each) { return each.data.empty(); });
  const std::vector<std::size_t> order = gcov::largest_first(pairs.objects);
  std::vector<std::vector<error>> skipped(order.size());
  COVKIT_TRY(context.run("solving", order.size(), [&](std::size_t index, load_task& task) {
    return gcov::object_capture(task, pairs.objects[order[index]], skipped[order[index]]).run();
  }));
  for (const std::vector<error>& of_object : skipped) {
    for (const error& each : of_object) COVKIT_TRY(context.skip(each));
  }
  return {};
}

inline bool is_gcov_text(std::string_view text) {
  if (gcov::is_json(text)) return true;
  text = trim(without_bom(text));
  std::string_view row = trim(take_until(text, '\n'));
  // A Callgrind profile may start with "version:" too.
  if (row.starts_with("version:")) row = trim(text);
  return gcov::annotated_rows::source_name(row) || gcov::intermediate_rows::source_name(row);
}

inline result<void> read_gcov_text(load_task& task, const input_entry& from, std::string_view text) {
  covkit::gcov::reader_options how = gcov::reader_options_for(task.options());
  const read_options options = task.reading(from.name());
  if (gcov::is_json(text)) return task.read(covkit::gcov::json_reader(text, options, how), origin::compiler);
  if (how.base_folder.empty()) {
    how.base_folder = gcov::guess_compile_folder(from.path, gcov::relative_names(covkit::gcov::text_reader(text)));
  }
  return task.read(covkit::gcov::text_reader(text, options, how), origin::compiler);
}

}  // namespace covkit::detail
