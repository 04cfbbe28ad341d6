// A file, a pipe or standard input, read block by block. It stays open as long as the object lives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <covkit/core/linkage.hpp>
#include <covkit/core/result.hpp>

namespace covkit {

class input_file;
enum class read_mode : std::uint8_t;

namespace detail {

class file_handle;

class input_stream {
 public:
  /// "-" is standard input.
  COVKIT_API static result<input_stream> open(const std::string& path);

  /// Nothing for a pipe or a device. The files of debugfs and /proc report 0, and still have content.
  COVKIT_API std::optional<std::uint64_t> regular_size() const;

  /// Fills `block`, and returns how many bytes that took. Fewer than its size means that the input has ended.
  COVKIT_API result<std::size_t> read(std::span<char> block);

  /// The whole input, as input_file::open() gives it. `taken` is all that read() has returned so far.
  COVKIT_API result<input_file> whole(read_mode mode, std::string_view taken = {});

 private:
  input_stream() = default;

  COVKIT_API result<input_file> copy_rest(std::string_view taken, std::size_t expected);

  std::shared_ptr<file_handle> file_;
  std::string path_;
  bool ended_ = false;  // A terminal would wait for a second end of file.
};

}  // namespace detail
}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/io/detail/input_body.hpp>
#endif
