// Writes a recorder's file, from inside the program under test.
//
// It uses the C library alone, and none of its functions is instrumented, so it adds nothing to the counts that it
// records. A failure is kept, and then nothing more is written.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <sys/stat.h>
#ifdef _WIN32
#include <direct.h>
#include <process.h>
#else
#include <unistd.h>
#endif

#include <covkit/core/detail/recording_layout.hpp>

#ifdef __GNUC__
#define COVKIT_UNCOUNTED __attribute__((no_profile_instrument_function))
#else
#define COVKIT_UNCOUNTED
#endif

namespace covkit::detail::recording {

inline constexpr std::size_t longest_path = 4096;

/// Bytes that grow. They are lost if memory runs out.
class byte_buffer {
 public:
  byte_buffer() = default;
  byte_buffer(const byte_buffer&) = delete;
  byte_buffer& operator=(const byte_buffer&) = delete;
  COVKIT_UNCOUNTED ~byte_buffer() { std::free(bytes_); }

  /// Null if there is no memory for so many.
  COVKIT_UNCOUNTED char* reserve(std::size_t size) noexcept {
    if (size < capacity_) return bytes_;
    std::free(bytes_);
    bytes_ = static_cast<char*>(std::malloc(size + 1));
    capacity_ = bytes_ == nullptr ? 0 : size + 1;
    return bytes_;
  }

 private:
  char* bytes_ = nullptr;
  std::size_t capacity_ = 0;
};

COVKIT_UNCOUNTED inline void put_number(char* at, std::uint64_t number, std::size_t size) noexcept {
  for (std::size_t i = 0; i < size; ++i) at[i] = static_cast<char>(number >> (8 * i));
}

class file {
 public:
  /// Each process gets a file of its own, so shards and runners that start many need no setting up.
  COVKIT_UNCOUNTED explicit file(const char* folder) noexcept {
    char whole[longest_path] = {};
#ifdef _WIN32
    _mkdir(folder);
    const bool found = _fullpath(whole, folder, sizeof whole) != nullptr;
#else
    mkdir(folder, S_IRWXU | S_IRWXG | S_IRWXO);
    const bool found = realpath(folder, whole) != nullptr;
#endif
    for (unsigned attempt = 0; found; ++attempt) {
      const int size = std::snprintf(path_, sizeof path_, "%s/%ld-%u.covrec", whole, process_, attempt);
      if (size < 0 || static_cast<std::size_t>(size) >= sizeof path_)
        errno = ENAMETOOLONG;
      else
        out_ = std::fopen(path_, "wbx");
      if (out_ != nullptr || errno != EEXIST) break;
    }
    if (out_ == nullptr) fail();
    write(magic, sizeof magic);
  }
  file(const file&) = delete;
  file& operator=(const file&) = delete;
  COVKIT_UNCOUNTED ~file() {
    if (out_ != nullptr) static_cast<void>(std::fclose(out_));  // All was flushed before.
  }

  /// Absolute, so that a test may change the current folder.
  COVKIT_UNCOUNTED const char* path() const noexcept { return path_; }
  /// The errno of the first failure, or 0.
  COVKIT_UNCOUNTED int failure() const noexcept { return failure_; }
  COVKIT_UNCOUNTED void fail() noexcept {
    if (failure_ == 0) failure_ = errno != 0 ? errno : EIO;
  }
  /// Not in the child of a fork, which shares the open file.
  COVKIT_UNCOUNTED bool is_writable() const noexcept { return failure_ == 0 && process_ == this_process(); }

  COVKIT_UNCOUNTED void add(entry_kind kind, const char* name, std::size_t name_size, const char* data = nullptr,
                            std::size_t data_size = 0) noexcept {
    char head[3 * word_size];
    put_number(head, static_cast<std::uint64_t>(kind), word_size);
    put_number(head + word_size, name_size, word_size);
    put_number(head + 2 * word_size, data_size, word_size);
    write(head, sizeof head);
    write(name, name_size);
    write(data, data_size);
  }

  COVKIT_UNCOUNTED void flush() noexcept {
    if (failure_ == 0 && std::fflush(out_) != 0) fail();
  }

 private:
  COVKIT_UNCOUNTED static long this_process() noexcept {
#ifdef _WIN32
    return _getpid();
#else
    return getpid();
#endif
  }

  COVKIT_UNCOUNTED void write(const char* bytes, std::size_t size) noexcept {
    if (failure_ == 0 && size != 0 && std::fwrite(bytes, 1, size, out_) != size) fail();
  }

  long process_ = this_process();
  char path_[longest_path] = {};
  std::FILE* out_ = nullptr;
  int failure_ = 0;
};

}  // namespace covkit::detail::recording
