// File names in the headers of a diff: git's quoting, and its a/ and b/ prefixes.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/detail/text.hpp>

namespace covkit::detail::diff_text {

/// Removes a C-style quoted name from the front of `text`. Nothing if the quoting is broken.
inline std::optional<std::string> take_quoted(std::string_view& text) {
  constexpr std::string_view letters = "abtnvfr\"\\";
  constexpr std::string_view bytes = "\a\b\t\n\v\f\r\"\\";
  std::string name;
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '"') {
      text.remove_prefix(i + 1);
      return name;
    }
    if (text[i] != '\\') {
      name += text[i];
    } else if (const auto octal = parse_number<unsigned char>(text.substr(i + 1, 3), 8)) {
      name += static_cast<char>(*octal);
      i += 3;
    } else if (i + 1 < text.size() && letters.find(text[i + 1]) != std::string_view::npos) {
      name += bytes[letters.find(text[++i])];
    } else {
      break;
    }
  }
  return std::nullopt;
}

/// The name of a "---", "+++" or "rename" line. A TAB ends it, and a timestamp may follow.
inline std::optional<std::string> header_name(std::string_view text) {
  if (text.starts_with('"')) return take_quoted(text);
  return std::string(trim_end(take_until(text, '\t')));
}

/// The path without its first folder, if it has one.
inline std::optional<std::string_view> below_prefix(std::string_view path) noexcept {
  const std::size_t slash = path.find('/');
  if (slash == std::string_view::npos) return std::nullopt;
  return path.substr(slash + 1);
}

/// How many bytes of each name are prefix, given that both name the same file: none if the names
/// are equal, else the first folder. Nothing if they are not one file.
inline std::optional<std::pair<std::size_t, std::size_t>> prefixes_of(std::string_view old_name,
                                                                      std::string_view new_name) noexcept {
  if (old_name == new_name) return std::pair<std::size_t, std::size_t>(0, 0);
  const auto path = below_prefix(old_name);
  if (!path || path != below_prefix(new_name)) return std::nullopt;
  return std::pair(old_name.size() - path->size(), new_name.size() - path->size());
}

/// The path that two names of one file share, whatever their prefixes: "a/", "src://", "old/tree/1/" or "old:".
/// A prefix ends with the folder in which the names last differ. Empty if they are not one file.
inline std::string_view shared_path(std::string_view old_name, std::string_view new_name) noexcept {
  if (old_name == new_name) return new_name;
  const auto differs = std::mismatch(new_name.rbegin(), new_name.rend(), old_name.rbegin(), old_name.rend()).first;
  std::string_view shared = new_name.substr(static_cast<std::size_t>(new_name.rend() - differs));
  const std::size_t end = shared.find_first_of("/:");
  if (end == std::string_view::npos) return {};
  shared.remove_prefix(end + 1);
  return shared.substr(std::min(shared.find_first_not_of('/'), shared.size()));
}

/// The path in "diff --git a/PATH b/PATH". Unquoted names may have spaces, so the line is split where the two
/// share most. Of a rename or a copy it says nothing that counts, since their own lines name the files.
inline std::optional<std::string> git_line_path(std::string_view names) {
  std::string path;
  constexpr std::size_t longest_line = 1 << 14;  // Twice any system's longest path; it bounds the search.
  if (names.starts_with('"')) {
    const auto old_name = take_quoted(names);
    const auto new_name = header_name(trim(names));
    if (old_name && new_name) path = shared_path(*old_name, *new_name);
  } else if (names.size() <= longest_line) {
    for (std::size_t gap = names.find(' '); gap != std::string_view::npos; gap = names.find(' ', gap + 1)) {
      const std::string_view shared = shared_path(names.substr(0, gap), names.substr(gap + 1));
      if (shared.size() > path.size()) path = shared;
    }
  }
  if (path.empty()) return std::nullopt;
  return path;
}

}  // namespace covkit::detail::diff_text
