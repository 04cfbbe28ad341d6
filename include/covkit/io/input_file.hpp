// The whole content of a file, mapped where that pays and read otherwise.
//
// The file is closed again before open() returns. If another process shrinks a mapped file, touching
// the lost part ends the program with SIGBUS; use read_mode::copy for files that may change.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/result.hpp>
#include <covkit/io/detail/system.hpp>

namespace covkit {

enum class read_mode : std::uint8_t { map, copy };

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
  static result<input_file> open(const std::string& path, read_mode mode = read_mode::map) {
    detail::file_handle file;
    const bool standard = path == "-";
    if (const auto cause = standard ? file.open_standard_input() : file.open_to_read(path)) {
      return detail::io_error(path, "open", cause);
    }
    const std::uint64_t size = file.regular_size().value_or(0);
    if (size >= std::numeric_limits<std::size_t>::max() / 2) {
      return detail::io_error(path, "read", std::make_error_code(std::errc::file_too_large));
    }
    // Standard input may be partly consumed already, which a mapping would ignore.
    if (mode == read_mode::map && size >= smallest_mapping && !standard) {
      if (const char* start = file.map(static_cast<std::size_t>(size))) {
        return input_file(start, static_cast<std::size_t>(size));
      }
    }
    return read_all(file, static_cast<std::size_t>(size), path);
  }

  std::string_view bytes() const& noexcept { return bytes_; }
  std::string_view bytes() const&& = delete;

  /// Says that a part of bytes() is done with, so that a large file need not stay in memory.
  /// The part stays readable.
  void release(std::string_view part) const noexcept {
    if (mapped_ && !part.empty()) detail::release_pages(part);
  }

 private:
  // Below this, setting up and tearing down a mapping costs more than the copy.
  static constexpr std::uint64_t smallest_mapping = std::uint64_t{1} << 17;

  input_file(const char* mapping, std::size_t size)
      : owner_(mapping, [size](const char* start) { detail::unmap({start, size}); }),
        bytes_(mapping, size),
        mapped_(true) {}

  static result<input_file> read_all(const detail::file_handle& file, std::size_t expected, const std::string& path) {
    std::string content(expected + 1, '\0');  // One more, so that the read that finds the end has room.
    for (std::size_t used = 0;;) {
      if (used == content.size()) content.resize(std::max<std::size_t>(2 * used, 4096));
      std::size_t got = 0;
      if (const auto cause = file.read(content.data() + used, content.size() - used, got)) {
        return detail::io_error(path, "read", cause);
      }
      if (got == 0) {
        content.resize(used);
        return input_file(std::move(content));
      }
      used += got;
    }
  }

  std::shared_ptr<const void> owner_;
  std::string_view bytes_;
  bool mapped_ = false;
};

}  // namespace covkit
