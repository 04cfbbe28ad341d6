// Moves the counters of libgcov into a recording.
//
// libgcov gives its counters only as files. They are dumped into a folder beside the recording, and moved from there
// into it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <covkit/io/detail/recording_file.hpp>

#if defined(__GNUC__) && !defined(_WIN32)
#include <dirent.h>

namespace covkit::detail::recording {

extern "C" void __gcov_dump();   // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __gcov_reset();  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

class gcov_runtime {
 public:
  /// Records what was counted since the last call, and sets the counters back.
  COVKIT_UNCOUNTED void drain(file& into) noexcept {
    const int size = std::snprintf(path_, sizeof path_, "%s.dump", into.path());
    const char* const prefix = std::getenv("GCOV_PREFIX");
    char* const earlier = prefix == nullptr ? nullptr : strdup(prefix);
    if (size < 0 || static_cast<std::size_t>(size) >= sizeof path_ || setenv("GCOV_PREFIX", path_, 1) != 0) {
      into.fail();
    } else {
      __gcov_dump();
      __gcov_reset();
      top_ = static_cast<std::size_t>(size);
      move_tree(into, top_);
    }
    if ((earlier == nullptr ? unsetenv("GCOV_PREFIX") : setenv("GCOV_PREFIX", earlier, 1)) != 0) into.fail();
    std::free(earlier);
  }

 private:
  /// Of the file or folder that the first `size` bytes of the path name.
  COVKIT_UNCOUNTED void move_tree(file& into, std::size_t size) noexcept {
    if (DIR* const folder = opendir(path_)) {
      while (const dirent* const entry = readdir(folder)) {
        if (std::strcmp(entry->d_name, ".") == 0 || std::strcmp(entry->d_name, "..") == 0) continue;
        const std::size_t name_size = std::strlen(entry->d_name);
        if (size + name_size + 2 > sizeof path_) continue;  // Then the folder cannot be removed, which is a failure.
        path_[size] = '/';
        std::memcpy(path_ + size + 1, entry->d_name, name_size + 1);
        move_tree(into, size + 1 + name_size);
      }
      closedir(folder);
      path_[size] = '\0';
    } else {
      copy_file(into, size);
    }
    if (std::remove(path_) != 0) into.fail();
  }

  COVKIT_UNCOUNTED void copy_file(file& into, std::size_t path_size) noexcept {
    std::FILE* const in = std::fopen(path_, "rb");
    if (in == nullptr) return into.fail();
    struct stat about = {};
    const auto size = static_cast<std::size_t>(fstat(fileno(in), &about) == 0 ? about.st_size : 0);
    char* const bytes = buffer_.reserve(size);
    if (bytes == nullptr || std::fread(bytes, 1, size, in) != size) {
      into.fail();
    } else if (!is_idle(bytes, size)) {
      into.add(entry_kind::gcov_data, path_ + top_ + 1, path_size - top_ - 1, bytes, size);
    }
    static_cast<void>(std::fclose(in));  // It was only read.
  }

  COVKIT_UNCOUNTED static std::uint32_t word_at(const char* at) noexcept {
    std::uint32_t word = 0;
    std::memcpy(&word, at, sizeof word);
    return word;
  }

  /// Most objects do not run in most tests. GCC 12 and later show that by a negative length for each run of counters.
  COVKIT_UNCOUNTED static bool is_idle(const char* bytes, std::size_t size) noexcept {
    constexpr std::size_t header_size = 16;
    constexpr std::size_t record_head = 8;
    constexpr std::uint32_t function_tag = 0x01000000;
    constexpr std::uint32_t summary_tag = 0xa1000000;
    constexpr std::uint32_t gcc_12 = ('B' << 8) | '2';
    if (size < header_size || word_at(bytes + 4) >> 16 < gcc_12) return false;
    for (std::size_t at = header_size; at + record_head <= size;) {
      const std::uint32_t tag = word_at(bytes + at);
      const std::uint32_t length = word_at(bytes + at + 4);
      const bool all_zero = length >> 31 != 0;
      if (tag != function_tag && tag != summary_tag && !all_zero && length != 0) return false;
      at += record_head + (all_zero ? 0 : length);
    }
    return true;
  }

  char path_[2 * longest_path] = {};
  /// The size of the dump folder's path.
  std::size_t top_ = 0;
  byte_buffer buffer_;
};

}  // namespace covkit::detail::recording
#endif
