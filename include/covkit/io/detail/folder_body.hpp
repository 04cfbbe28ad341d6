// The definitions for folder.hpp, over <filesystem> and without its exceptions.
#pragma once

#include <algorithm>
#include <functional>
#include <set>

#include <covkit/core/detail/sorted_order.hpp>
#include <covkit/io/detail/folder.hpp>
#include <covkit/io/detail/system.hpp>

namespace covkit::detail {

COVKIT_API bool is_folder(std::string_view path) {
  std::error_code ignored;
  return fs::is_directory(native_path(path), ignored);
}

COVKIT_API bool is_regular_file(std::string_view path) {
  std::error_code ignored;
  return fs::is_regular_file(native_path(path), ignored);
}

COVKIT_API bool path_exists(std::string_view path) {
  std::error_code ignored;
  return fs::exists(native_path(path), ignored);
}

COVKIT_API bool is_link(std::string_view path) { return leads_elsewhere(std::string(path)); }

COVKIT_API bool is_local_path(std::string_view path) {
  const bool on_server = path.size() > 1 && is_separator(path[0]) && is_separator(path[1]);
  return !on_server && path.find('\0') == std::string_view::npos && native_path(path).is_absolute();
}

COVKIT_API std::optional<file_time> modified_at(std::string_view path) {
  std::error_code cause;
  const fs::file_time_type time = fs::last_write_time(native_path(path), cause);
  if (cause) return std::nullopt;
  return std::chrono::floor<file_time>(time.time_since_epoch());
}

COVKIT_API std::uint64_t file_size(std::string_view path) {
  std::error_code cause;
  const std::uint64_t size = fs::file_size(native_path(path), cause);
  return cause ? 0 : size;
}

COVKIT_API std::string absolute_path(std::string_view path) {
  std::error_code ignored;
  return join_path(is_absolute(path) ? std::string() : path_text(fs::current_path(ignored)), path);
}

COVKIT_API std::string real_path(std::string_view path) {
  std::error_code cause;
  const fs::path real = fs::weakly_canonical(native_path(path), cause);
  return absolute_path(cause ? std::string(path) : path_text(real));
}

COVKIT_API result<void> create_folders(std::string_view path) {
  std::error_code cause;
  if (!path.empty()) fs::create_directories(native_path(path), cause);
  if (cause) return io_error(path, "create the folder", cause);
  return {};
}

COVKIT_API result<void> remove_file(std::string_view path) {
  std::error_code cause;
  fs::remove(native_path(path), cause);
  if (cause) return io_error(path, "remove", cause);
  return {};
}

COVKIT_API result<std::vector<std::string>> list_folder(const std::string& folder) {
  std::vector<std::string> found;
  std::error_code cause;
  for (fs::directory_iterator at(native_path(folder), cause), end; !cause && at != end; at.increment(cause)) {
    found.push_back(path_text(at->path()));
  }
  if (cause) return io_error(folder, "list the folder", cause);
  sort_by(found, std::less<>());
  return found;
}

COVKIT_API result<std::vector<std::string>> find_files(const std::string& root,
                                                       function_ref<bool(std::string_view name)> wanted,
                                                       const walk_options& options) {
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
        // The first question is answered from the listing itself, and the second needs a system call.
        const bool special = !at->is_regular_file(ignored) && at->is_other(ignored);
        if (!special && wanted(base_name(path))) found.push_back(std::move(path));
      } else if (options.recursive && !at->is_symlink(ignored)) {
        pending.push_back(std::move(path));
      } else if (options.recursive && options.follow_links) {
        linked.insert(std::move(path));
      }
    }
    if (!cause) continue;
    error failure = io_error(folder, "list the folder", cause);
    if (!options.on_unlisted) return failure;
    options.on_unlisted(failure);
  }
  sort_by(found, std::less<>());
  return found;
}

}  // namespace covkit::detail
