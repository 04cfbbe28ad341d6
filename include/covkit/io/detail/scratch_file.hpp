// A file without a name, in which content waits until it is complete. It goes away with its handle.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <covkit/io/detail/interrupts.hpp>
#include <covkit/io/detail/system.hpp>

namespace covkit::detail {

/// Hands out names for temporary files. It keeps counting, so that thousands in one folder do not collide.
class temporary_names {
 public:
  /// Offers names to `claim` until it no longer fails with errc::file_exists. `taken` is set on success.
  template <class Claim>
  std::error_code take(const std::string& folder, std::string& taken, const Claim& claim) {
    for (;;) {
      std::string name = concat(folder, "/.covkit-", process_id(), '-', next_++, ".tmp");
      const std::error_code cause = claim(name);
      if (!cause) taken = std::move(name);
      if (cause != std::errc::file_exists) return cause;
    }
  }

 private:
  std::uint64_t next_ = 0;
};

class scratch_file {
 public:
  bool is_open() const noexcept { return open_; }
  /// Whether handle().link() can give it a name in the folder that it was opened in.
  bool can_be_named() const noexcept { return can_be_named_; }
  const file_handle& handle() const noexcept { return file_; }
  std::uint64_t size() const noexcept { return size_; }

  std::error_code open_in(const std::string& folder) {
    open_ = can_be_named_ = file_.create_unnamed(folder);
    if (open_) return {};
    const interrupt_hold hold;
    std::string name;
    const auto cause =
        temporary_names().take(folder, name, [&](const std::string& at) { return file_.create_scratch(at); });
    open_ = !cause;
    return cause;
  }

  /// Falls back on the system's folder for temporary files.
  std::error_code open_near(const std::string& folder) {
    if (!open_in(folder)) return {};
    std::error_code cause;
    const fs::path elsewhere = fs::temp_directory_path(cause);
    if (!cause) cause = open_in(path_text(elsewhere));
    can_be_named_ = false;
    return cause;
  }

  std::error_code write(std::string_view bytes) {
    std::error_code cause = at_end_ ? std::error_code{} : file_.seek(size_);
    if (!cause) cause = file_.write(bytes);
    if (!cause) size_ += bytes.size();
    at_end_ = !cause;
    return cause;
  }

  /// Appends the first `size` bytes of another file.
  std::error_code copy_from(const file_handle& from, std::uint64_t size) { return transfer(from, *this, size); }

  std::error_code copy_to(const file_handle& to, std::uint64_t offset, std::uint64_t size) {
    at_end_ = false;
    if (const auto cause = file_.seek(offset)) return cause;
    return transfer(file_, to, size);
  }

 private:
  template <class Target>
  static std::error_code transfer(const file_handle& from, Target& to, std::uint64_t size) {
    constexpr std::uint64_t largest_block = std::uint64_t{1} << 18;
    std::string block(static_cast<std::size_t>(std::min(size, largest_block)), '\0');
    for (std::size_t got = 0; size > 0; size -= got) {
      if (const auto cause = from.read(block.data(), static_cast<std::size_t>(std::min(size, largest_block)), got))
        return cause;
      if (got == 0) return std::make_error_code(std::errc::io_error);
      if (const auto cause = to.write({block.data(), got})) return cause;
    }
    return {};
  }

  file_handle file_;
  std::uint64_t size_ = 0;
  bool open_ = false;
  bool can_be_named_ = false;
  bool at_end_ = true;
};

}  // namespace covkit::detail
