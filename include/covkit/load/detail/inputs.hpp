// From what the user named (files, folders, @lists, "-") to a list of files.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/io/detail/folder.hpp>
#include <covkit/io/text_file.hpp>

namespace covkit::detail {

struct input_entry {
  std::string path = {};
  /// The folder that the user named, if the file was found by searching it.
  std::string folder = {};
  /// Held only for what cannot be opened a second time, such as a pipe.
  std::optional<input_file> content = {};

  std::string name() const { return path == "-" ? "standard input" : path; }
  result<input_file> open(read_mode mode) const {
    return content ? result<input_file>(*content) : input_file::open(path, mode);
  }
};

/// The names in a list file, one to a line. Blank lines and "#" comments are skipped.
inline result<std::vector<std::string>> read_list(const std::string& path) {
  COVKIT_ASSIGN(const input_file file, open_text(path));
  std::vector<std::string> names;
  for (std::string_view rest = file.bytes(); !rest.empty();) {
    const std::string_view name = trim(without_bom(take_until(rest, '\n')));
    if (contains(name, std::string_view("\0", 1))) {
      return error{error_code::malformed, "expected a list of file names, found binary data", {path}};
    }
    if (!name.empty() && name.front() != '#') names.emplace_back(name);
  }
  return names;
}

struct expanded_inputs {
  std::vector<input_entry> files;
  std::vector<std::string> empty_folders;
};

/// Folders are searched for the names that are `wanted`. A list may name folders, but no further list.
inline result<expanded_inputs> expand_inputs(const std::vector<std::string>& names,
                                             const std::function<bool(std::string_view name)>& wanted,
                                             walk_options walk = {}) {
  expanded_inputs all;
  const auto add = [&](const std::string& name) -> result<void> {
    if (name == "-" || !is_folder(name)) {
      all.files.push_back({name});
      return {};
    }
    COVKIT_ASSIGN(std::vector<std::string> found, find_files(name, wanted, walk));
    if (found.empty()) all.empty_folders.push_back(name);
    for (std::string& path : found) all.files.push_back({std::move(path), name});
    return {};
  };
  for (const std::string& name : names) {
    if (name.size() > 1 && name.front() == '@' && !path_exists(name)) {
      COVKIT_ASSIGN(const std::vector<std::string> listed, read_list(name.substr(1)));
      for (const std::string& each : listed) COVKIT_TRY(add(each));
    } else {
      COVKIT_TRY(add(name));
    }
  }
  return all;
}

}  // namespace covkit::detail
