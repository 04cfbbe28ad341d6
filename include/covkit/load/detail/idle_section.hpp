// Remembers the text of a section that has no counts and is in the sum already, so that a repeat need not be read.
//
// A shard of a test suite leaves most source files untouched, and each shard says so in the same bytes.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <covkit/codec/xxh64.hpp>

namespace covkit::detail {

/// For one source file. Safe to call from several threads: a size and a digest of different texts match nothing.
class idle_section {
 public:
  void remember(std::string_view text, std::string_view test_name) noexcept {
    digest_ = digest_of(text, test_name);
    size_ = text.size();
  }

  bool is_start_of(std::string_view rest, std::string_view test_name) const noexcept {
    const std::size_t size = size_;
    return size != 0 && size <= rest.size() && digest_of(rest.substr(0, size), test_name) == digest_;
  }

 private:
  static std::uint64_t digest_of(std::string_view text, std::string_view test_name) noexcept {
    return xxh64(text) + 31 * xxh64(test_name);
  }

  std::atomic<std::size_t> size_{0};
  std::atomic<std::uint64_t> digest_{0};
};

}  // namespace covkit::detail
