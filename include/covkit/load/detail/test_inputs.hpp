// Finds the inputs of each test: the entries of load_options::per_test, and the parts of a recorder's files.
#pragma once

#include <algorithm>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/load/detail/context.hpp>
#include <covkit/load/detail/input_search.hpp>
#include <covkit/load/detail/recording_parts.hpp>
#include <covkit/model/detail/merged_tests.hpp>
#include <covkit/model/detail/test_table_builder.hpp>

namespace covkit::detail {

class test_inputs {
 public:
  /// `endings` are those of compiler output.
  test_inputs(load_context& context, std::vector<std::string> endings)
      : context_(context), options_(context.options()), endings_(std::move(endings)) {
    endings_.emplace_back(recording_ending);
  }

  /// Also tells the context of all tests that the inputs name.
  result<std::vector<input_entry>> expand(std::vector<input_entry> files) {
    files_ = std::move(files);
    for (const std::string& folder : options_.per_test) drop_found_below(folder);
    for (const std::string& folder : options_.per_test) COVKIT_TRY(add_entries(folder));
    if (std::any_of(files_.begin(), files_.end(), is_recording)) COVKIT_TRY(open_recordings());
    if (!context_.indexes_tests()) return std::move(files_);
    std::vector<std::string_view> names;
    for (const input_entry& each : files_) {
      if (names.empty() || names.back() != each.test_name) names.emplace_back(each.test_name);
    }
    if (const shared_roster tests = make_roster(std::move(names)); !tests->names.empty()) context_.add_tests(tests);
    return std::move(files_);
  }

 private:
  static bool is_recording(const input_entry& file) noexcept { return file.path.ends_with(recording_ending); }

  /// The runs often lie inside the build folder, whose search must not count them a second time.
  void drop_found_below(const std::string& folder) {
    const std::string runs = real_path(folder);
    std::string parent;
    bool is_below = false;
    std::set<std::string> emptied;
    std::erase_if(files_, [&](const input_entry& file) {
      if (file.folder.empty()) return false;
      if (parent != parent_path(file.path)) {
        parent = parent_path(file.path);
        is_below = path_below(real_path(parent), runs).has_value();
      }
      if (is_below) emptied.insert(file.folder);
      return is_below;
    });
    // Such a folder is still where the programs are looked for.
    for (const input_entry& file : files_) emptied.erase(file.folder);
    for (const std::string& each : emptied) context_.empty_folders->push_back({.path = each, .folder = each});
  }

  result<void> add_entries(const std::string& folder) {
    COVKIT_ASSIGN(const std::vector<std::string> entries, list_folder(folder));
    const std::size_t before = files_.size();
    for (const std::string& path : entries) {
      COVKIT_TRY(context_.check_stop());
      if (is_folder(path)) {
        COVKIT_TRY(add_folder(path));
      } else if (const std::string_view name = without_extension(base_name(path)); !name.empty()) {
        add(path, folder, test_named(name));
      }
    }
    if (files_.size() != before || options_.allow_empty) return {};
    return error{error_code::no_data, "expected a file or a folder with the data of each test, found none", {folder}};
  }

  /// An entry's name cannot hold a "/", so it has "%2F" for one, and may have "%25" for "%".
  static std::string test_named(std::string_view entry) {
    std::string name;
    while (!entry.empty()) {
      name += entry.starts_with("%2F") ? '/' : entry.front();
      if (!consume(entry, "%2F") && !consume(entry, "%25")) entry.remove_prefix(1);
    }
    return name;
  }

  /// Empty for a file such as ".gitignore", which is no test.
  static std::string_view without_extension(std::string_view name) noexcept {
    if (name.ends_with(".gz")) name = name.substr(0, name.rfind('.'));
    return name.substr(0, name.rfind('.'));
  }

  /// Reports count only where there is no compiler output, from which they may have been made.
  result<void> add_folder(const std::string& folder) {
    const std::vector<std::string> reports{".profdata", ".covkit", ".info", ".lcov", ".xml", ".json", ".gcov", ".gz"};
    const auto wanted = [&](std::string_view name) { return has_ending(name, endings_) || has_ending(name, reports); };
    COVKIT_ASSIGN(std::vector<std::string> found, find_files(folder, wanted, {true, options_.follow_links}));
    const auto is_report = [&](const std::string& path) { return !has_ending(path, endings_); };
    if (!std::all_of(found.begin(), found.end(), is_report)) std::erase_if(found, is_report);
    const std::string test = test_named(base_name(folder));
    for (const std::string& path : found) add(path, folder, test);
    if (!found.empty()) return {};
    context_.note_incomplete(test);
    warn(context_.on_warning(), warning_kind::empty_folder, "this test left no coverage data; was it killed?",
         {folder});
    return {};
  }

  void add(const std::string& path, const std::string& folder, std::string_view test) {
    files_.push_back({.path = path, .folder = folder, .test_name = std::string(test), .limits = options_.limits});
  }

  result<void> open_recordings() {
    if (options_.test_name.empty()) context_.start_indexing();
    for (input_entry& file : std::exchange(files_, {})) {
      if (!is_recording(file)) {
        files_.push_back(std::move(file));
      } else if (result<std::vector<input_entry>> parts = recording::split(file, context_)) {
        std::move(parts->begin(), parts->end(), std::back_inserter(files_));
      } else {
        COVKIT_TRY(context_.skip(parts.error()));
      }
    }
    return {};
  }

  load_context& context_;
  const load_options& options_;
  std::vector<std::string> endings_;
  std::vector<input_entry> files_;
};

}  // namespace covkit::detail
