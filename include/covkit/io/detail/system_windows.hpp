// File handles and mappings on Windows. See system.hpp.
#pragma once

#ifdef _WIN32

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

// Left alone, <windows.h> defines min and max, which break the standard library's.
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

namespace covkit::detail {

inline std::error_code last_error() noexcept {
  const DWORD code = ::GetLastError();
  if (code == ERROR_FILE_EXISTS || code == ERROR_ALREADY_EXISTS) return std::make_error_code(std::errc::file_exists);
  if (code == ERROR_ACCESS_DENIED) return std::make_error_code(std::errc::permission_denied);
  if (code == ERROR_SHARING_VIOLATION) return std::make_error_code(std::errc::device_or_resource_busy);
  return {static_cast<int>(code), std::system_category()};
}

inline std::wstring widen(std::string_view utf8) {
  std::wstring wide(utf8.size(), L'\0');
  const int size = static_cast<int>(utf8.size());
  wide.resize(static_cast<std::size_t>(::MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, wide.data(), size)));
  return wide;
}

inline std::string narrow(std::wstring_view wide) {
  std::string utf8(3 * wide.size(), '\0');
  const int size = static_cast<int>(wide.size());
  utf8.resize(static_cast<std::size_t>(
      ::WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, utf8.data(), 3 * size, nullptr, nullptr)));
  return utf8;
}

class file_handle {
 public:
  file_handle() = default;
  file_handle(file_handle&& other) noexcept : handle_(std::exchange(other.handle_, INVALID_HANDLE_VALUE)) {}
  file_handle& operator=(file_handle&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~file_handle() { static_cast<void>(close()); }

  std::error_code open_to_read(const std::string& path) { return open(path, GENERIC_READ, OPEN_EXISTING); }
  std::error_code open_standard_input() { return duplicate(STD_INPUT_HANDLE); }
  std::error_code open_standard_output() { return duplicate(STD_OUTPUT_HANDLE); }
  std::error_code open_to_append(const std::string& path) { return open(path, GENERIC_WRITE, OPEN_EXISTING); }
  std::error_code open_to_overwrite(const std::string& path) { return open(path, GENERIC_WRITE, OPEN_EXISTING); }
  std::error_code create_scratch(const std::string& path) {
    return open(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
  }
  std::error_code create(const std::string& path) { return open(path, GENERIC_WRITE, CREATE_NEW); }

  // Windows has no files without a name, and a new file takes its permissions from its folder.
  static bool create_unnamed(const std::string& /*folder*/) { return false; }
  static std::error_code link(const std::string& /*path*/) { return std::make_error_code(std::errc::not_supported); }
  static bool take_identity_of(const std::string& /*path*/) { return true; }

  void lock_to_read() const noexcept {
    OVERLAPPED from_start = {};
    ::LockFileEx(handle_, 0, 0, MAXDWORD, MAXDWORD, &from_start);
  }

  std::optional<std::uint64_t> regular_size() const noexcept {
    LARGE_INTEGER size;
    if (::GetFileType(handle_) != FILE_TYPE_DISK || !::GetFileSizeEx(handle_, &size)) return std::nullopt;
    return static_cast<std::uint64_t>(size.QuadPart);
  }

  std::error_code read(char* into, std::size_t size, std::size_t& got) const noexcept {
    DWORD done = 0;
    const bool ok = ::ReadFile(handle_, into, transfer_size(size), &done, nullptr) != 0;
    got = done;
    return ok || ::GetLastError() == ERROR_BROKEN_PIPE ? std::error_code{} : last_error();
  }

  std::error_code write(std::string_view bytes) const noexcept {
    for (DWORD done = 0; !bytes.empty(); bytes.remove_prefix(done)) {
      if (!::WriteFile(handle_, bytes.data(), transfer_size(bytes.size()), &done, nullptr)) return last_error();
    }
    return {};
  }

  std::error_code seek(std::uint64_t offset) const noexcept {
    LARGE_INTEGER distance;
    distance.QuadPart = static_cast<LONGLONG>(offset);
    return ::SetFilePointerEx(handle_, distance, nullptr, FILE_BEGIN) ? std::error_code{} : last_error();
  }

  std::error_code truncate(std::uint64_t size) const noexcept {
    if (const auto cause = seek(size)) return cause;
    return ::SetEndOfFile(handle_) ? std::error_code{} : last_error();
  }

  const char* map(std::size_t size) const noexcept {
    const HANDLE mapping = ::CreateFileMappingW(handle_, nullptr, PAGE_READONLY, 0, 0, nullptr);
    if (mapping == nullptr) return nullptr;
    const void* const start = ::MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size);
    ::CloseHandle(mapping);
    return static_cast<const char*>(start);
  }

  std::error_code close() noexcept {
    if (handle_ == INVALID_HANDLE_VALUE) return {};
    return ::CloseHandle(std::exchange(handle_, INVALID_HANDLE_VALUE)) ? std::error_code{} : last_error();
  }

 private:
  static DWORD transfer_size(std::size_t size) noexcept {
    constexpr DWORD largest = DWORD{1} << 30;
    return size < largest ? static_cast<DWORD>(size) : largest;
  }

  std::error_code open(const std::string& path, DWORD access, DWORD disposition, DWORD flags = FILE_ATTRIBUTE_NORMAL) {
    constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    handle_ = ::CreateFileW(widen(path).c_str(), access, sharing, nullptr, disposition, flags, nullptr);
    return handle_ == INVALID_HANDLE_VALUE ? last_error() : std::error_code{};
  }

  std::error_code duplicate(DWORD stream) noexcept {
    const HANDLE self = ::GetCurrentProcess();
    return ::DuplicateHandle(self, ::GetStdHandle(stream), self, &handle_, 0, FALSE, DUPLICATE_SAME_ACCESS)
               ? std::error_code{}
               : last_error();
  }

  HANDLE handle_ = INVALID_HANDLE_VALUE;
};

inline void unmap(std::string_view mapping) noexcept { ::UnmapViewOfFile(mapping.data()); }

/// Unlocking pages that are not locked takes them out of the working set.
inline void release_pages(std::string_view part) noexcept {
  ::VirtualUnlock(const_cast<char*>(part.data()), part.size());
}

/// A symbolic link or a junction. Other reparse points, such as those of cloud storage, lead nowhere else.
inline bool leads_elsewhere(const std::string& path) {
  WIN32_FIND_DATAW found;
  const HANDLE search = ::FindFirstFileW(widen(path).c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return false;
  ::FindClose(search);
  return (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(found.dwReserved0);
}

inline std::error_code check_writable(const std::string& path) {
  const DWORD attributes = ::GetFileAttributesW(widen(path).c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) return last_error();
  return (attributes & FILE_ATTRIBUTE_READONLY) == 0 ? std::error_code{}
                                                     : std::make_error_code(std::errc::permission_denied);
}

inline bool exchange_files(const std::string& /*one*/, const std::string& /*other*/) noexcept { return false; }

inline std::error_code link_file(const std::string& path, const std::string& name) {
  return ::CreateHardLinkW(widen(name).c_str(), widen(path).c_str(), nullptr) ? std::error_code{} : last_error();
}

inline std::error_code replace_file(const std::string& from, const std::string& to) {
  return ::MoveFileExW(widen(from).c_str(), widen(to).c_str(), MOVEFILE_REPLACE_EXISTING) ? std::error_code{}
                                                                                          : last_error();
}

inline bool prints_to_terminal() noexcept {
  DWORD mode = 0;
  return ::GetConsoleMode(::GetStdHandle(STD_OUTPUT_HANDLE), &mode) != 0;
}

inline std::uint64_t process_id() noexcept { return ::GetCurrentProcessId(); }

}  // namespace covkit::detail

#endif
