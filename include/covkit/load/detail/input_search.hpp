// From what the user named (files, folders, @lists, "-" and bytes) to the files of a batch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/load/detail/batch.hpp>
#include <covkit/load/detail/inputs.hpp>
#include <covkit/load/profile_options.hpp>

namespace covkit::detail {

struct folder_search {
  /// A folder is searched for the names that end in one of these.
  std::vector<std::string> endings = {};
  /// Added to the message about a folder that holds none.
  std::string_view advice = {};
  bool subfolders = true;
  bool follow_links = false;
  /// Whether it is no error to find no file at all.
  bool allow_empty = false;
  /// Searched for too, but too seldom meant to be named in that message.
  std::vector<std::string> unlisted_endings = {};
};

inline bool has_ending(std::string_view name, const std::vector<std::string>& endings) {
  bool found = false;
  for (const std::string& end : endings) found |= name.ends_with(end);
  return found;
}

inline std::vector<input_entry> weighted_entries(const std::vector<profile_input>& inputs) {
  std::vector<input_entry> named;
  named.reserve(inputs.size());
  for (const profile_input& each : inputs) named.push_back({.path = each.path, .weight = each.weight});
  return named;
}

class input_finder {
 public:
  input_finder(batch& work, folder_search search) : batch_(work), search_(std::move(search)) {}

  /// A list may name folders, but no further list. An empty folder is an error if there is no file at all.
  result<std::vector<input_entry>> find(std::vector<input_entry> named) {
    for (input_entry& each : named) {
      each.limits = batch_.options().limits;
      const bool is_list = !each.in_memory && names_a_list(each.path);
      COVKIT_TRY(is_list ? add_list(each) : add(std::move(each)));
    }
    if (files_.empty() && !empty_folders_.empty() && !search_.allow_empty) return holds_nothing(empty_folders_.front());
    if (searched_ && sources_ > 1) drop_repeats();
    return std::move(files_);
  }

  /// Each as an entry whose `folder` is set. A format that finds something else in one takes it off this list.
  std::vector<input_entry>& empty_folders() noexcept { return empty_folders_; }

  void warn_of_empty_folders() {
    for (const input_entry& folder : empty_folders_) {
      const error nothing = holds_nothing(folder);
      if (!batch_.skip(nothing)) warn(batch_.on_warning(), warning_kind::empty_folder, nothing.message, nothing.where);
    }
  }

 private:
  result<void> add_list(const input_entry& list) {
    COVKIT_ASSIGN(std::vector<std::string> names, read_input_list(list.path.substr(1)));
    for (std::string& name : names) COVKIT_TRY(add(list.beside(std::move(name))));
    return {};
  }

  result<void> add(input_entry named) {
    ++sources_;
    if (named.in_memory || named.path == "-" || !is_folder(named.path)) {
      files_.push_back(std::move(named));
      return {};
    }
    COVKIT_TRY(batch_.check_stop());
    searched_ = true;
    const auto wanted = [this](std::string_view name) {
      return has_ending(name, search_.endings) || has_ending(name, search_.unlisted_endings);
    };
    walk_options walk{search_.subfolders, search_.follow_links};
    if (batch_.options().keep_going)
      walk.on_unlisted = [this](const error& cause) { static_cast<void>(batch_.skip(cause)); };
    COVKIT_ASSIGN(std::vector<std::string> found, find_files(named.path, wanted, walk));
    if (found.empty()) empty_folders_.emplace_back(named).folder = named.path;
    for (std::string& path : found) files_.emplace_back(named.beside(std::move(path))).folder = named.path;
    return {};
  }

  error holds_nothing(const input_entry& folder) const {
    const std::vector<std::string>& endings = search_.endings;
    std::string text = endings.empty() ? "this is a folder" : "the folder holds no ";
    for (std::size_t i = 0; i < endings.size(); ++i) {
      text += concat(i == 0 ? "" : i + 1 < endings.size() ? ", " : " or ", endings[i]);
    }
    return {error_code::no_data, concat(text, endings.empty() ? "" : " file", search_.advice), {folder.path}};
  }

  /// A search does not add a file that is there already. One that the user names twice does count twice.
  void drop_repeats() {
    std::set<std::string> seen;
    std::string folder;
    std::string real_folder;
    const auto is_new = [&](const input_entry& file) {
      const std::string_view parent = parent_path(file.path);
      if (real_folder.empty() || parent != folder) real_folder = real_path((folder = parent).empty() ? "." : folder);
      return seen.insert(concat(join_path(real_folder, base_name(file.path)), '\0', file.test_name, '\0', file.weight))
          .second;
    };
    for (const input_entry& file : files_) {
      if (file.folder.empty() && !file.in_memory) is_new(file);
    }
    for (input_entry& file : std::exchange(files_, {})) {
      if (file.folder.empty() || is_new(file)) files_.push_back(std::move(file));
    }
  }

  batch& batch_;
  folder_search search_;
  std::vector<input_entry> files_;
  std::vector<input_entry> empty_folders_;
  std::size_t sources_ = 0;
  bool searched_ = false;
};

inline result<std::vector<input_entry>> find_inputs(batch& work, folder_search search, std::vector<input_entry> named) {
  input_finder finder(work, std::move(search));
  result<std::vector<input_entry>> files = finder.find(std::move(named));
  if (files) finder.warn_of_empty_folders();
  return files;
}

}  // namespace covkit::detail
