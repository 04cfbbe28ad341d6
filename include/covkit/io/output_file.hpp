// A file that appears whole or not at all.
//
// Bytes go to a temporary file beside the target, which commit() renames. Until then, and after any
// failure, the old content stays, so an output may also be an input. A symbolic link stays a link
// and its target is replaced. Devices and pipes are written directly. Nothing is synced to disk:
// the promise holds against a killed process, not against a power cut.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/output.hpp>
#include <covkit/core/result.hpp>
#include <covkit/io/detail/folder.hpp>

namespace covkit {

class output_file {
 public:
  /// "-" is standard output.
  static result<output_file> create(const std::string& path) {
    output_file file(path == "-" ? "standard output" : path);
    if (const auto cause = path == "-" ? file.handle_.open_standard_output() : file.open(path)) {
      return detail::io_error(file.name_, "write", cause);
    }
    return file;
  }

  output_file(output_file&& other) noexcept
      : name_(std::move(other.name_)),
        target_(std::move(other.target_)),
        folder_(std::move(other.folder_)),
        temporary_(std::exchange(other.temporary_, {})),
        handle_(std::move(other.handle_)),
        failure_(other.failure_) {}
  output_file& operator=(output_file&&) = delete;

  ~output_file() {
    if (temporary_.empty()) return;
    static_cast<void>(handle_.close());
    static_cast<void>(detail::remove_file(temporary_));
  }

  /// Not buffered: covkit's writers bring their own buffer.
  result<void> write(std::string_view bytes) {
    if (!failure_) failure_ = handle_.write(bytes);
    return status();
  }

  /// Fails if any write did.
  result<void> commit() {
    const bool replaces = !target_.empty();
    if (!failure_ && replaces && temporary_.empty()) {
      failure_ = take_temporary_name([this](const std::string& name) { return handle_.link(name); });
    }
    if (!failure_) failure_ = handle_.close();
    if (!failure_ && replaces) failure_ = detail::replace_file(temporary_, target_);
    if (!failure_) temporary_.clear();
    return status();
  }

 private:
  explicit output_file(std::string name) : name_(std::move(name)) {}

  result<void> status() const {
    if (failure_) return detail::io_error(name_, "write", failure_);
    return {};
  }

  std::error_code open(const std::string& path) {
    namespace fs = detail::fs;
    constexpr int most_links = 40;
    std::error_code ignored;
    fs::path target = detail::native_path(path);
    const fs::file_status status = fs::status(target, ignored);
    if (fs::exists(status) && !fs::is_regular_file(status)) return handle_.open_to_append(path);
    for (int links = 0; fs::is_symlink(target, ignored); ++links) {
      if (links == most_links) return std::make_error_code(std::errc::too_many_symbolic_link_levels);
      // /dev/stdout leads there, to a file that the shell holds open: replacing it would orphan that.
      if (detail::real_path(detail::path_text(target.parent_path())).starts_with("/proc/")) {
        return handle_.open_to_append(path);
      }
      target = target.parent_path() / fs::read_symlink(target, ignored);
    }
    target_ = detail::path_text(target);
    folder_ = target.has_parent_path() ? detail::path_text(target.parent_path()) : ".";
    if (!handle_.create_unnamed(folder_)) {
      if (const auto cause = take_temporary_name([this](const std::string& name) { return handle_.create(name); })) {
        return cause;
      }
    }
    handle_.copy_permissions(target_);
    return {};
  }

  std::error_code take_temporary_name(const std::function<std::error_code(const std::string&)>& claim) {
    for (unsigned attempt = 0;; ++attempt) {
      std::string name = detail::concat(folder_, "/.covkit-", detail::process_id(), '-', attempt, ".tmp");
      const std::error_code cause = claim(name);
      if (!cause) temporary_ = std::move(name);
      if (cause != std::errc::file_exists) return cause;
    }
  }

  std::string name_;
  std::string target_;  // Empty when writing directly.
  std::string folder_;
  std::string temporary_;
  detail::file_handle handle_;
  std::error_code failure_;
};

/// Creates the file, lets `write` fill it, and commits it if that succeeded.
inline result<void> write_file(const std::string& path, const std::function<result<void>(output_ref)>& write) {
  COVKIT_ASSIGN(output_file file, output_file::create(path));
  COVKIT_TRY(write(file));
  return file.commit();
}

}  // namespace covkit
