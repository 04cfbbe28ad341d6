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
#include <poll.h>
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
  std::error_code open_standard_input() { return adopt(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, first_free)); }
  std::error_code open_standard_output() { return adopt(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, first_free)); }
  /// For a device, a pipe, or a file that some process holds open for output.
  std::error_code open_to_append(const std::string& path) {
    return adopt(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  }
  /// Keeps the content, and starts at its first byte.
  std::error_code open_to_overwrite(const std::string& path) {
    return adopt(::open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_CLOEXEC));
  }
  /// Fails with errc::file_exists rather than touch an existing file.
  std::error_code create(const std::string& path) {
    return adopt(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  }

  /// As create(), for a file that can be read back, and that goes away with its handle.
  std::error_code create_scratch(const std::string& path) {
    if (const auto cause = adopt(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600))) return cause;
    static_cast<void>(::unlink(path.c_str()));
    return {};
  }

  /// A file with no name, which a killed process cannot leave behind. Only some systems have them.
  bool create_unnamed([[maybe_unused]] const std::string& folder) {
#ifdef O_TMPFILE
    if (adopt(::open(folder.c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, 0666))) return false;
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

  /// Gives the file the mode, owner and group of the one that it will replace. False if the last two are refused.
  bool take_identity_of(const std::string& path) const {
    constexpr mode_t mode_bits = 07777;
    struct stat old = {};
    struct stat own = {};
    if (::stat(path.c_str(), &old) != 0 || ::fstat(descriptor_, &own) != 0) return true;
    static_cast<void>(::fchmod(descriptor_, old.st_mode & mode_bits));
    if (old.st_uid == own.st_uid && old.st_gid == own.st_gid) return true;
    if (::fchown(descriptor_, old.st_uid, old.st_gid) != 0) return false;
    static_cast<void>(::fchmod(descriptor_, old.st_mode & mode_bits));  // A change of owner clears the set-id bits.
    return true;
  }

  /// Waits for whoever holds a write lock, as libgcov does while it updates a file. The lock ends with the handle.
  /// Where the file system has no locks, nobody else has one either, so a refusal is no failure.
  void lock_to_read() const noexcept {
#ifdef F_OFD_SETLKW
    // A classic lock belongs to the process, and would end as soon as another thread closed the same file.
    if (wait_for_lock(F_OFD_SETLKW)) return;
#endif
    wait_for_lock(F_SETLKW);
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
      if (!may_retry(POLLIN)) return last_error();
    }
  }

  std::error_code write(std::string_view bytes) const noexcept {
    while (!bytes.empty()) {
      const std::string_view part = bytes.substr(0, largest_transfer);
      const ssize_t done = ::write(descriptor_, part.data(), part.size());
      if (done < 0 && !may_retry(POLLOUT)) return last_error();
      if (done > 0) bytes.remove_prefix(static_cast<std::size_t>(done));
    }
    return {};
  }

  std::error_code seek(std::uint64_t offset) const noexcept {
    return ::lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0 ? last_error() : std::error_code{};
  }

  std::error_code truncate(std::uint64_t size) const noexcept {
    return ::ftruncate(descriptor_, static_cast<off_t>(size)) != 0 ? last_error() : std::error_code{};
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
  static constexpr int first_free = STDERR_FILENO + 1;

  // A file that took the number of a closed standard stream would receive whatever the program prints.
  std::error_code adopt(int descriptor) noexcept {
    const bool standard = descriptor >= 0 && descriptor < first_free;
    descriptor_ = standard ? ::fcntl(descriptor, F_DUPFD_CLOEXEC, first_free) : descriptor;
    const std::error_code cause = descriptor_ < 0 ? last_error() : std::error_code{};
    if (standard) ::close(descriptor);
    return cause;
  }

  // Another process may have made a shared pipe non-blocking, so EAGAIN only means "wait".
  bool may_retry(short event) const noexcept {
    if (errno != EAGAIN) return errno == EINTR;
    pollfd wanted{descriptor_, event, 0};
    return ::poll(&wanted, 1, -1) >= 0 || errno == EINTR;
  }

  bool wait_for_lock(int command) const noexcept {
    struct flock whole = {};
    whole.l_type = F_RDLCK;
    whole.l_whence = SEEK_SET;
    while (::fcntl(descriptor_, command, &whole) != 0) {
      if (errno != EINTR) return false;
    }
    return true;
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

inline bool leads_elsewhere(const std::string& path) noexcept {
  struct stat status = {};
  return ::lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode);
}

inline std::error_code check_writable(const std::string& path) noexcept {
  return ::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0 ? std::error_code{} : last_error();
}

inline std::error_code replace_file(const std::string& from, const std::string& to) noexcept {
  return std::rename(from.c_str(), to.c_str()) == 0 ? std::error_code{} : last_error();
}

/// Swaps two names in one step, where the system can. It is also faster than a replacing rename, which ext4 answers
/// by writing the file out, at a millisecond a megabyte.
inline bool exchange_files([[maybe_unused]] const std::string& one,
                           [[maybe_unused]] const std::string& other) noexcept {
#ifdef RENAME_EXCHANGE
  return ::renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE) == 0;
#else
  return false;
#endif
}

/// Gives a file a second name. Fails with errc::file_exists if that is taken.
inline std::error_code link_file(const std::string& path, const std::string& name) noexcept {
  return ::linkat(AT_FDCWD, path.c_str(), AT_FDCWD, name.c_str(), 0) == 0 ? std::error_code{} : last_error();
}

inline bool prints_to_terminal() noexcept { return ::isatty(STDOUT_FILENO) != 0; }

inline std::uint64_t process_id() noexcept { return static_cast<std::uint64_t>(::getpid()); }

}  // namespace covkit::detail

#endif
