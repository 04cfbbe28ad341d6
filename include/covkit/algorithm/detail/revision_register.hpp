// Remembers what is known of each source file's revision, across test names, so that data from two
// revisions is never added up.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <unordered_map>

#include <covkit/core/detail/string_arena.hpp>
#include <covkit/model/detail/conflicts.hpp>

namespace covkit::detail {

class revision_register {
 public:
  /// Fails if the record's version or one of its checksums conflicts with what is known.
  result<void> compare(const file_view& file) const {
    if (file.version.empty() && file.checksums.empty()) return {};
    const auto found = files_.find(file.path);
    if (found == files_.end()) return {};
    const revision& known = found->second;
    if (!known.version.empty() && !file.version.empty() && known.version != file.version) {
      return different_revisions(file.path, "VER values", known.version, file.version);
    }
    for (const line_checksum& checksum : file.checksums) {
      const auto old = known.checksums.find(checksum.line);
      if (old != known.checksums.end() && old->second != checksum.text) {
        return checksums_differ(file.path, {checksum.line, old->second}, checksum);
      }
    }
    return {};
  }

  /// Takes note of the record's version and checksums, unless one of them conflicts.
  result<void> check(const file_view& file) {
    if (file.version.empty() && file.checksums.empty()) return {};
    COVKIT_TRY(compare(file));
    auto found = files_.find(file.path);
    if (found == files_.end()) found = files_.emplace(text_.keep(file.path), revision{}).first;
    revision& known = found->second;
    if (known.version.empty()) known.version = text_.keep(file.version);
    for (const line_checksum& checksum : file.checksums) {
      if (!known.checksums.contains(checksum.line)) known.checksums.emplace(checksum.line, text_.keep(checksum.text));
    }
    return {};
  }

 private:
  struct revision {
    std::string_view version;
    std::unordered_map<std::uint32_t, std::string_view> checksums;
  };

  std::map<std::string_view, revision> files_;
  string_arena text_;
};

}  // namespace covkit::detail
