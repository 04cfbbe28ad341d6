// Questions about files and folders, and the walk through a tree of them.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/function_ref.hpp>
#include <covkit/core/detail/path.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/io/detail/io_error.hpp>

namespace covkit::detail {

COVKIT_API bool is_folder(std::string_view path);
COVKIT_API bool is_regular_file(std::string_view path);
COVKIT_API bool path_exists(std::string_view path);

COVKIT_API bool is_link(std::string_view path);

/// Whether the path is an absolute one of this system. A server's share is not: an input must not start a connection.
COVKIT_API bool is_local_path(std::string_view path);

/// "@FILE", unless a file has that very name.
inline bool names_a_list(std::string_view name) { return name.size() > 1 && name.front() == '@' && !path_exists(name); }

/// Since an unstated start.
using file_time = std::chrono::seconds;

/// Nothing if there is no such file.
COVKIT_API std::optional<file_time> modified_at(std::string_view path);

/// 0 for anything but a regular file.
COVKIT_API std::uint64_t file_size(std::string_view path);

/// Joined to the current folder and folded. Symbolic links are not resolved.
COVKIT_API std::string absolute_path(std::string_view path);

/// With symbolic links resolved, as far as the path exists.
COVKIT_API std::string real_path(std::string_view path);

COVKIT_API result<void> create_folders(std::string_view path);
COVKIT_API result<void> remove_file(std::string_view path);

/// The paths of what is directly in a folder, sorted.
COVKIT_API result<std::vector<std::string>> list_folder(const std::string& folder);

struct walk_options {
  bool recursive = true;
  /// Enter linked folders. Each real folder is still entered once, so loops end.
  bool follow_links = false;
  /// Takes each folder that cannot be listed, the root included, and the walk goes on. Without it, the walk fails.
  std::function<void(const error&)> on_unlisted = {};
};

/// The files below `root` whose name is `wanted`, sorted. Holds one folder open at a time.
/// Pipes, sockets and devices are passed over, since reading one may never end.
COVKIT_API result<std::vector<std::string>> find_files(const std::string& root,
                                                       function_ref<bool(std::string_view name)> wanted,
                                                       const walk_options& options = {});

}  // namespace covkit::detail

#ifndef COVKIT_COMPILED
#include <covkit/io/detail/folder_body.hpp>
#endif
