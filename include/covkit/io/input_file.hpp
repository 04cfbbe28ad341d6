// The whole content of a file, mapped where that pays and read otherwise.
//
// The file is closed again before open() returns. If another process shrinks a mapped file, touching
// the lost part ends the program with SIGBUS; use read_mode::copy for files that may change.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/linkage.hpp>
#include <covkit/core/result.hpp>

namespace covkit {

namespace detail {
class input_stream;
struct input_entry;
}  // namespace detail

enum class read_mode : std::uint8_t {
  map,     ///< Map the file if it is large enough for that to pay.
  copy,    ///< Read it into memory.
  locked,  ///< As copy, under the read lock that gcov takes, so a program that is writing its .gcda file is waited for.
};

/// Copies share the bytes, which live as long as any of them.
class input_file {
 public:
  input_file() = default;

  /// Holds bytes that came from elsewhere.
  explicit input_file(std::string content) {
    const auto held = std::make_shared<const std::string>(std::move(content));
    bytes_ = *held;
    owner_ = held;
  }

  /// "-" is standard input. Pipes and devices are read to their end.
  COVKIT_API static result<input_file> open(const std::string& path, read_mode mode = read_mode::map);

  std::string_view bytes() const& noexcept { return bytes_; }
  std::string_view bytes() const&& = delete;

  /// Says that a part of bytes() is done with, so that a large file need not stay in memory.
  /// The part stays readable.
  COVKIT_API void release(std::string_view part) const noexcept;

 private:
  friend class detail::input_stream;
  friend struct detail::input_entry;

  input_file(std::shared_ptr<const void> owner, std::string_view content, bool mapped) noexcept
      : owner_(std::move(owner)), bytes_(content), mapped_(mapped) {}

  std::shared_ptr<const void> owner_;
  std::string_view bytes_;
  bool mapped_ = false;
};

template <>
struct detail::temporary<input_file> : input_file {
  const temporary* operator->() const noexcept { return this; }

  [[deprecated("these bytes are gone at the end of the statement; keep the input_file in a variable")]]
  std::string_view bytes() const noexcept {
    return input_file::bytes();
  }
};

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/io/detail/input_body.hpp>
#endif
