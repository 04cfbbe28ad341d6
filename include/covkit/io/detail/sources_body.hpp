// The definitions for sources.hpp.
#pragma once

#include <utility>

#include <covkit/io/detail/folder.hpp>
#include <covkit/io/sources.hpp>

namespace covkit {

COVKIT_API source_provider disk_sources(std::string root) {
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
