// Source text from the disk, for exclusion markers and the reports that show it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/source_provider.hpp>
#include <covkit/io/detail/folder.hpp>
#include <covkit/io/text_file.hpp>

namespace covkit {

/// A relative path is looked for in `root`, and then in the current folder.
/// Only regular files are read, since a coverage file could name a pipe or a device.
inline source_provider disk_sources(std::string root = {}) {
  return [root = std::move(root)](std::string_view path) -> std::optional<std::string> {
    for (const std::string_view folder : {std::string_view(root), std::string_view(".")}) {
      const std::string place = detail::is_absolute(path) ? std::string(path) : detail::concat(folder, '/', path);
      if (folder.empty() || place.find('\0') != std::string::npos || !detail::is_regular_file(place)) continue;
      if (const result<input_file> file = open_text(place, read_mode::copy)) return std::string(file->bytes());
    }
    return std::nullopt;
  };
}

}  // namespace covkit
