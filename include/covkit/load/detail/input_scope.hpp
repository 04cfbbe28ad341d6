// What holds for all records of one input: their test name, and where their source paths start.
//
// A file is never looked for by the end of its path. It is looked for by the whole name that was recorded, in the few
// folders where that name can start. Safe to call from several threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/function_ref.hpp>
#include <covkit/load/detail/inputs.hpp>
#include <covkit/load/detail/source_tree.hpp>

namespace covkit::detail {

class load_task;

class input_scope {
 public:
  /// All source paths that the input names, as recorded.
  using path_list = function_ref<std::vector<std::string>()>;

  /// The path of a name that starts at a module, if the module can be found. See module_search.hpp.
  using module_finder = std::function<std::optional<std::string>(std::string_view recorded)>;

  input_scope() = default;
  explicit input_scope(const input_entry& from)
      : name(from.name()),
        test_name(from.test_name),
        base_folder(from.base_folder.empty() ? "" : absolute_path(from.base_folder)),
        on_disk_(!from.in_memory && from.path != "-") {}

  std::string name;
  std::string test_name;
  std::string base_folder;
  /// For compiler output: the folders to which its reader joins relative names.
  std::vector<std::string> compile_folders;
  /// For notes and binaries: when they were made.
  std::optional<file_time> built;
  /// Reads the input once more, into a task that only lists the paths.
  std::function<void(load_task& lister)> survey;
  /// For the languages whose names start at a module.
  module_finder in_module;

  bool is_on_disk() const noexcept { return on_disk_; }

  const source_file& locate(std::string path, source_tree& tree, path_list paths, const warning_handler& on_warning) {
    if (tree.root().empty()) return tree.find(std::move(path));
    // Bazel compiles in this folder, which stands for the top of the workspace.
    if (const auto name_there = path_below(path, "/proc/self/cwd")) {
      const source_file& file = tree.find(join_path(tree.root(), *name_there));
      if (file.modified) return file;
    }
    if (std::optional<std::string> found = in_module && !is_absolute(path) ? in_module(path) : std::nullopt) {
      return tree.find(std::move(*found));
    }
    if (!is_absolute(path) && on_disk_) {
      std::call_once(start_decided_, [&] { start_ = choose_start(tree, paths, on_warning); });
      if (!start_.empty()) return tree.find(join_path(start_, with_separator(path, '/')));
    }
    const source_file& file = tree.find(std::move(path));
    const source_file* const elsewhere = file.modified ? nullptr : find_elsewhere(file, tree, paths, on_warning);
    return elsewhere != nullptr ? *elsewhere : file;
  }

 private:
  /// The root comes first, as "", and then the folders from `folder` upward.
  static std::vector<std::string> root_and_ancestors(std::string_view folder) {
    std::vector<std::string> all{""};
    for (; !folder.empty(); folder = parent_path(folder)) all.emplace_back(folder);
    return all;
  }

  /// The folder, from the root, in which the most of the input's relative paths are files.
  std::string choose_start(source_tree& tree, path_list paths, const warning_handler& on_warning) const {
    constexpr std::size_t most_tried = 200;
    const std::string own = tree.folder_below_root(parent_path(absolute_path(name))).value_or("");
    if (own.empty()) return {};
    std::vector<std::string> relative;
    for (std::string& path : paths()) {
      if (!is_absolute(path) && relative.size() < most_tried) relative.push_back(std::move(path));
    }
    std::string best;
    std::string rival;
    std::ptrdiff_t most = 0;
    for (const std::string& folder : root_and_ancestors(own)) {
      const auto place = [&](const std::string& from, const std::string& path) -> const source_file& {
        return tree.find(join_path(from, with_separator(path, '/')));
      };
      const auto is_there = [&](const std::string& path) { return place(folder, path).modified.has_value(); };
      const auto differs = [&](const std::string& path) {
        return is_there(path) && place(folder, path).identity != place(best, path).identity;
      };
      const std::ptrdiff_t found = std::count_if(relative.begin(), relative.end(), is_there);
      if (found > most) {
        best = folder;
        most = found;
        rival.clear();
      } else if (found == most && best.empty() && std::any_of(relative.begin(), relative.end(), differs)) {
        rival = folder;
      }
    }
    if (!rival.empty()) {
      warn(on_warning, warning_kind::ambiguous_start,
           concat("its relative paths fit both the root and ", rival,
                  "; they are taken to start from the root, unless the input is given a folder"),
           {name});
    }
    return best;
  }

  /// -ffile-prefix-map leaves names that start at the project's top, and #line names that start beside the file that
  /// has the directive. The compiler's own folder has neither.
  const source_file* find_elsewhere(const source_file& missing, source_tree& tree, path_list paths,
                                    const warning_handler& on_warning) {
    const source_file* found = nullptr;
    for (const std::string& compiled_in : compile_folders) {
      const auto recorded = path_below(missing.spelling, compiled_in);
      // A folder of another machine may hold another project, with names like this one's.
      if (!recorded || (is_absolute(compiled_in) && !is_folder(compiled_in) && !tree.folder_below_root(compiled_in))) {
        continue;
      }
      std::call_once(neighbours_listed_, [&] { neighbours_ = folders_of_sources(tree, paths()); });
      std::vector<std::string> folders = root_and_ancestors(tree.folder_below_root(compiled_in).value_or(""));
      for (const std::string& folder : neighbours_) folders.push_back(folder);
      for (const std::string& folder : folders) {
        const source_file& file = tree.find(join_path(join_path(tree.root(), folder), *recorded));
        if (!file.modified || (found != nullptr && found->identity == file.identity)) continue;
        if (found != nullptr) {
          warn(on_warning, warning_kind::ambiguous_source,
               concat(*recorded, " is not in the compile folder, and may be ", found->path, " or ", file.path), {name});
          return nullptr;
        }
        found = &file;
      }
    }
    return found;
  }

  static std::set<std::string> folders_of_sources(source_tree& tree, const std::vector<std::string>& paths) {
    std::set<std::string> folders;
    for (const std::string& path : paths) {
      const auto folder = tree.find(path).modified ? tree.folder_below_root(parent_path(path)) : std::nullopt;
      if (folder) folders.insert(*folder);
    }
    return folders;
  }

  bool on_disk_ = false;
  std::once_flag start_decided_;
  std::string start_;
  std::once_flag neighbours_listed_;
  std::set<std::string> neighbours_;
};

}  // namespace covkit::detail
