// File handles and mappings on POSIX systems. See system.hpp.
#pragma once

#ifndef _WIN32

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace covkit::detail {

inline std::error_code last_error() noexcept { return {errno, std::generic_category()}; }

class file_handle {
 public:
  file_handle() = default;
  file_handle(file_handle&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  file_handle& operator=(file_handle&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~file_handle() { static_cast<void>(close()); }

  std::error_code open_to_read(const std::string& path) { return adopt(::open(path.c_str(), O_RDONLY | O_CLOEXEC)); }
  std::error_code open_standard_input() { return adopt(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)); }
  std::error_code open_standard_output() { return adopt(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)); }
  /// For a device, a pipe, or a file that some process holds open for output.
  std::error_code open_to_append(const std::string& path) {
    return adopt(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  }
  /// Fails with errc::file_exists rather than touch an existing file.
  std::error_code create(const std::string& path) {
    return adopt(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  }

  /// A file with no name, which a killed process cannot leave behind. Only some systems have them.
  bool create_unnamed([[maybe_unused]] const std::string& folder) {
#ifdef O_TMPFILE
    if (adopt(::open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666))) return false;
    if (::access(own_link().c_str(), F_OK) == 0) return true;
    static_cast<void>(close());
#endif
    return false;
  }

  /// Names a file from create_unnamed(). Fails with errc::file_exists if the name is taken.
  std::error_code link(const std::string& path) const {
    return ::linkat(AT_FDCWD, own_link().c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0 ? std::error_code{}
                                                                                                  : last_error();
  }

  /// Gives the file the permissions of the one that it will replace, if there is one.
  void copy_permissions(const std::string& from) const {
    struct stat old = {};
    if (::stat(from.c_str(), &old) == 0) static_cast<void>(::fchmod(descriptor_, old.st_mode & 0777U));
  }

  /// Nothing for a pipe or device.
  std::optional<std::uint64_t> regular_size() const noexcept {
    struct stat status = {};
    if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return static_cast<std::uint64_t>(status.st_size);
  }

  /// `got` is 0 at the end.
  std::error_code read(char* into, std::size_t size, std::size_t& got) const noexcept {
    for (;;) {
      const ssize_t done = ::read(descriptor_, into, size < largest_transfer ? size : largest_transfer);
      got = done < 0 ? 0 : static_cast<std::size_t>(done);
      if (done >= 0) return {};
      if (errno != EINTR) return last_error();
    }
  }

  std::error_code write(std::string_view bytes) const noexcept {
    while (!bytes.empty()) {
      const std::string_view part = bytes.substr(0, largest_transfer);
      const ssize_t done = ::write(descriptor_, part.data(), part.size());
      if (done < 0 && errno != EINTR) return last_error();
      if (done > 0) bytes.remove_prefix(static_cast<std::size_t>(done));
    }
    return {};
  }

  /// Null if the file cannot be mapped. The mapping outlives the handle.
  const char* map(std::size_t size) const noexcept {
    void* const start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
    return start == MAP_FAILED ? nullptr : static_cast<const char*>(start);
  }

  /// Network file systems report a full disk only here.
  std::error_code close() noexcept {
    if (descriptor_ < 0) return {};
    return ::close(std::exchange(descriptor_, -1)) == 0 ? std::error_code{} : last_error();
  }

 private:
  static constexpr std::size_t largest_transfer = std::size_t{1} << 30;

  std::error_code adopt(int descriptor) noexcept {
    descriptor_ = descriptor;
    return descriptor < 0 ? last_error() : std::error_code{};
  }

  std::string own_link() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

  int descriptor_ = -1;
};

inline void unmap(std::string_view mapping) noexcept { ::munmap(const_cast<char*>(mapping.data()), mapping.size()); }

/// Gives back the memory behind part of a mapping. The bytes stay readable.
inline void release_pages(std::string_view part) noexcept {
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(part.data()) % page;
  ::madvise(const_cast<char*>(part.data() - lead), (lead + part.size()) / page * page, MADV_DONTNEED);
}

inline std::error_code replace_file(const std::string& from, const std::string& to) noexcept {
#ifdef RENAME_EXCHANGE
  // Just as atomic, but ext4 answers a replacing rename by writing the file out, a millisecond a megabyte.
  if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_EXCHANGE) == 0) {
    static_cast<void>(::unlink(from.c_str()));
    return {};
  }
#endif
  return std::rename(from.c_str(), to.c_str()) == 0 ? std::error_code{} : last_error();
}

inline std::uint64_t process_id() noexcept { return static_cast<std::uint64_t>(::getpid()); }

}  // namespace covkit::detail

#endif
