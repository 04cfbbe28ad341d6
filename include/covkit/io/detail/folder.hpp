// Questions about folders, over <filesystem> and without its exceptions.
#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/path.hpp>
#include <covkit/io/detail/system.hpp>

namespace covkit::detail {

namespace fs = std::filesystem;

#ifdef _WIN32
inline fs::path native_path(std::string_view path) { return widen(path); }
inline std::string path_text(const fs::path& path) { return narrow(path.generic_wstring()); }
#else
inline fs::path native_path(std::string_view path) { return path; }
inline std::string path_text(const fs::path& path) { return path.native(); }
#endif

inline bool is_folder(std::string_view path) {
  std::error_code ignored;
  return fs::is_directory(native_path(path), ignored);
}

inline bool is_regular_file(std::string_view path) {
  std::error_code ignored;
  return fs::is_regular_file(native_path(path), ignored);
}

inline bool path_exists(std::string_view path) {
  std::error_code ignored;
  return fs::exists(native_path(path), ignored);
}

/// Joined to the current folder and folded. Symbolic links are not resolved.
inline std::string absolute_path(std::string_view path) {
  std::error_code ignored;
  return join_path(is_absolute(path) ? std::string() : path_text(fs::current_path(ignored)), path);
}

/// With symbolic links resolved, as far as the path exists.
inline std::string real_path(std::string_view path) {
  std::error_code cause;
  const fs::path real = fs::weakly_canonical(native_path(path), cause);
  return absolute_path(cause ? std::string(path) : path_text(real));
}

inline result<void> create_folders(std::string_view path) {
  std::error_code cause;
  if (!path.empty()) fs::create_directories(native_path(path), cause);
  if (cause) return io_error(path, "create the folder", cause);
  return {};
}

inline result<void> remove_file(std::string_view path) {
  std::error_code cause;
  fs::remove(native_path(path), cause);
  if (cause) return io_error(path, "remove", cause);
  return {};
}

struct walk_options {
  bool recursive = true;
  /// Enter linked folders. Each real folder is still entered once, so loops end.
  bool follow_links = false;
};

/// The files below `root` whose name is `wanted`, sorted. Holds one folder open at a time.
inline result<std::vector<std::string>> find_files(const std::string& root,
                                                   const std::function<bool(std::string_view name)>& wanted,
                                                   walk_options options = {}) {
  std::vector<std::string> found;
  std::vector<std::string> pending{root};
  std::set<std::string> linked;  // Entered last and in order, so a folder goes by its own name if it can.
  std::set<std::string> entered;
  while (!pending.empty() || !linked.empty()) {
    if (pending.empty()) pending.push_back(std::move(linked.extract(linked.begin()).value()));
    const std::string folder = std::move(pending.back());
    pending.pop_back();
    if (options.follow_links && !entered.insert(real_path(folder)).second) continue;
    std::error_code cause;
    for (fs::directory_iterator at(native_path(folder), cause), end; !cause && at != end; at.increment(cause)) {
      std::error_code ignored;  // A broken link is simply no folder.
      std::string path = path_text(at->path());
      if (!at->is_directory(ignored)) {
        if (wanted(base_name(path))) found.push_back(std::move(path));
      } else if (options.recursive && !at->is_symlink(ignored)) {
        pending.push_back(std::move(path));
      } else if (options.recursive && options.follow_links) {
        linked.insert(std::move(path));
      }
    }
    if (cause) return io_error(folder, "list the folder", cause);
  }
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace covkit::detail
