// The definitions for sources.hpp.
#pragma once

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include <covkit/io/detail/folder.hpp>
#include <covkit/io/detail/source_names.hpp>
#include <covkit/io/detail/system.hpp>
#include <covkit/io/sources.hpp>

namespace covkit {
namespace detail {

inline std::optional<std::string> find_source(std::string_view root, std::string_view path) {
  for (const std::string_view folder : {root, std::string_view(".")}) {
    std::string place = is_absolute(path) ? std::string(path) : concat(folder, '/', path);
    if (!folder.empty() && place.find('\0') == std::string::npos && is_regular_file(place)) return place;
  }
  return std::nullopt;
}

inline std::optional<std::string> read_source(const std::string& place) {
  const result<input_file> file = open_text(place, read_mode::copy);
  return file ? std::optional<std::string>(file->bytes()) : std::nullopt;
}

/// Empty unless every link on the way could be resolved. real_path() would guess then, which a guard must not.
inline std::string resolved_path(const std::string& path) {
  std::error_code cause;
  const fs::path real = fs::canonical(native_path(path), cause);
  return cause ? std::string() : path_text(real);
}

}  // namespace detail

COVKIT_API source_provider disk_sources(std::string root) {
  return [root = std::move(root)](std::string_view path) {
    const std::optional<std::string> place = detail::find_source(root, path);
    return place ? detail::read_source(*place) : std::nullopt;
  };
}

struct report_sources::state {
  void open_folder(std::string real) {
    if (!real.empty()) open_folders.push_back(real.ends_with('/') ? std::move(real) : real + '/');
  }

  bool shows(std::string_view real) const {
    const auto holds = [&](const std::string& folder) {
      return real.starts_with(folder) && !detail::is_hidden(real.substr(folder.size()));
    };
    return detail::looks_like_source(real) || std::any_of(open_folders.begin(), open_folders.end(), holds);
  }

  std::string root;
  std::vector<std::string> open_folders;  // Real paths that end in "/".
  std::mutex mutex;
  std::set<std::string> withheld;
};

COVKIT_API report_sources::report_sources(const std::string& root, const std::vector<std::string>& folders)
    : state_(std::make_shared<state>()) {
  state_->root = root;
  const std::string real_root = detail::resolved_path(root.empty() ? "." : root);
  if (detail::native_path(real_root).has_relative_path()) state_->open_folder(real_root);
  for (const std::string& folder : folders) state_->open_folder(detail::resolved_path(folder));
}

COVKIT_API std::optional<std::string> report_sources::operator()(std::string_view path) const {
  const std::optional<std::string> place = detail::find_source(state_->root, path);
  if (!place) return std::nullopt;
  if (const std::string real = detail::resolved_path(*place); state_->shows(real)) return detail::read_source(real);
  const std::lock_guard lock(state_->mutex);
  state_->withheld.emplace(path);
  return std::nullopt;
}

COVKIT_API bool report_sources::withholds(std::string_view path) const {
  const std::optional<std::string> place = detail::find_source(state_->root, path);
  return place && !state_->shows(detail::resolved_path(*place));
}

COVKIT_API void report_sources::warn_of_withheld(const warning_handler& on_warning) const {
  std::unique_lock lock(state_->mutex);
  if (state_->withheld.empty() || !on_warning) return;
  const warning note{
      warning_kind::withheld_source,
      "the text of this file is withheld: it does not look like source code, and is hidden or outside the root",
      {*state_->withheld.begin()},
      state_->withheld.size()};
  lock.unlock();
  on_warning(note);
}

}  // namespace covkit
