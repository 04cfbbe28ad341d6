// Remembers what is known of each source file's revision, across test names, so that data from two
// revisions is never added up.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <covkit/core/detail/numbering.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/model/detail/conflicts.hpp>

namespace covkit::detail {

class revision_register {
 public:
  /// Fails if the record's version or one of its checksums conflicts with what is known.
  result<void> compare(const file_view& file) const {
    if (file.version.empty() && file.checksums.empty()) return {};
    const std::optional<std::size_t> number = files_.find(file.path);
    if (!number) return {};
    const std::string_view version = versions_[*number];
    if (!version.empty() && !file.version.empty() && version != file.version) {
      return different_revisions(file.path, "VER values", version, file.version);
    }
    for (const line_checksum& checksum : file.checksums) {
      const std::optional<std::size_t> old = lines_.find(key_of(*number, checksum));
      if (old && checksums_[*old] != checksum.text) {
        return checksums_differ(file.path, {checksum.line, checksums_[*old]}, checksum);
      }
    }
    return {};
  }

  /// Takes note of the record's version and checksums, unless one of them conflicts.
  result<void> check(const file_view& file) {
    if (file.version.empty() && file.checksums.empty()) return {};
    COVKIT_TRY(compare(file));
    const std::optional<std::size_t> known = files_.find(file.path);
    const std::size_t number = known ? *known : files_.add(text_.keep(file.path));
    if (!known) versions_.emplace_back();
    if (versions_[number].empty()) versions_[number] = text_.keep(file.version);
    for (const line_checksum& checksum : file.checksums) {
      if (lines_.find_or_add(key_of(number, checksum)) == checksums_.size()) {
        checksums_.emplace_back() = text_.keep(checksum.text);
      }
    }
    return {};
  }

 private:
  static std::uint64_t key_of(std::uint64_t file, const line_checksum& checksum) noexcept {
    return file << 32 | checksum.line;
  }

  numbering<std::string_view> files_;
  std::vector<std::string_view> versions_;
  numbering<std::uint64_t> lines_;
  std::vector<std::string_view> checksums_;
  string_arena text_;
};

}  // namespace covkit::detail
