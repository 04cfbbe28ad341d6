// What the disk says of source paths: whether a file is there, and which one it is once links are followed.
//
// Each path and each folder is looked at once. Safe to call from several threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <covkit/core/detail/sorted_order.hpp>
#include <covkit/io/detail/folder.hpp>
#include <covkit/load/detail/idle_section.hpp>
#include <covkit/model/source_path.hpp>

namespace covkit::detail {

struct file_facts {
  /// For the result. It is the spelling, unless a link hides that the file lies below the root.
  std::string path;
  /// The same for all spellings of one file.
  std::string identity;
  /// Nothing if the file is not on the disk.
  std::optional<file_time> modified;
};

struct source_file : file_facts {
  enum class choice : std::uint8_t { open, wanted, dropped };

  /// As it was asked for.
  std::string_view spelling;
  /// What the filters made of it.
  mutable std::atomic<choice> chosen{choice::open};
  mutable idle_section idle;
};

class source_tree {
 public:
  /// With no root the disk is never asked, and every spelling is a file of its own.
  explicit source_tree(std::string_view root)
      : root_(root.empty() ? "" : absolute_path(root)), real_root_(is_local_path(root_) ? real_path(root_) : "") {}

  /// Absolute, or empty.
  const std::string& root() const noexcept { return root_; }

  /// The reference stays valid.
  const source_file& find(std::string spelling) {
    std::unique_lock lock(mutex_);
    if (const auto known = files_.find(spelling); known != files_.end()) return known->second;
    lock.unlock();  // The disk is slow, and at the start of a job every thread has questions for it.
    file_facts facts = describe(spelling);
    lock.lock();
    const auto [at, fresh] = files_.try_emplace(std::move(spelling));
    if (fresh) {
      static_cast<file_facts&>(at->second) = std::move(facts);
      at->second.spelling = at->first;
    }
    return at->second;
  }

  /// A folder's path from the root, if it lies below that: empty for the root itself.
  std::optional<std::string> folder_below_root(std::string_view folder) {
    if (real_root_.empty()) return std::nullopt;
    const std::string whole = join_path(root_, folder, dot_dot::keep);
    const std::string real = is_local_path(whole) ? real_folder(whole) : "";
    const auto below = real.empty() ? std::nullopt : path_below(real, real_root_);
    return below ? std::optional<std::string>(*below) : std::nullopt;
  }

  /// The files of this name below the root, as paths from it, if it is go.mod or a source file for the JVM.
  /// The first call searches the whole project. Hidden folders and node_modules hold no modules of its own.
  std::span<const std::string> module_files(std::string_view name) {
    std::call_once(searched_, [this] { search_modules(); });
    const auto first = std::partition_point(module_files_.begin(), module_files_.end(),
                                            [&](const std::string& path) { return base_name(path) < name; });
    return {first, std::partition_point(first, module_files_.end(),
                                        [&](const std::string& path) { return base_name(path) == name; })};
  }

 private:
  void search_modules() {
    if (real_root_.empty()) return;
    const auto wanted = [](std::string_view name) {
      return name == "go.mod" || name.ends_with(".java") || name.ends_with(".kt") || name.ends_with(".scala") ||
             name.ends_with(".groovy");
    };
    const auto found = find_files(real_root_, wanted, {.on_unlisted = [](const error&) {}});
    if (!found) return;
    for (const std::string& file : *found) {
      const std::string path = '/' + with_separator(path_below(file, real_root_).value_or(""), '/');
      if (contains(path, "/.") || contains(path, "/node_modules/")) continue;
      module_files_.push_back(path.substr(1));
    }
    sort_by(module_files_, [](const std::string& a, const std::string& b) { return base_name(a) < base_name(b); });
  }

  file_facts describe(const std::string& spelling) {
    file_facts file;
    file.path = spelling;
    if (root_.empty()) return file;
    file.identity = comparable_path(root_, spelling);
    const std::string whole = join_path(root_, with_separator(spelling, '/'), dot_dot::keep);
    if (is_local_path(whole)) file.modified = modified_at(whole);
    if (!file.modified) return file;
    const std::string real =
        is_link(whole) ? real_path(whole) : join_path(real_folder(parent_path(whole)), base_name(whole));
    const auto below = real_root_.empty() ? std::nullopt : path_below(real, real_root_);
    std::string identity = comparable_path(root_, below.value_or(real));
    if (below && identity != file.identity) file.path = is_absolute(spelling) ? identity : std::string(*below);
    file.identity = std::move(identity);
    return file;
  }

  std::string real_folder(std::string_view folder) {
    const std::string name(folder);
    const std::lock_guard lock(folder_mutex_);
    std::string& real = real_folders_[name];
    if (real.empty()) real = real_path(folder);
    return real;
  }

  std::string root_;
  std::string real_root_;
  std::mutex mutex_;
  std::unordered_map<std::string, source_file> files_;
  std::mutex folder_mutex_;
  std::map<std::string, std::string> real_folders_;
  std::once_flag searched_;
  std::vector<std::string> module_files_;
};

}  // namespace covkit::detail
