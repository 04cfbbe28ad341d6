// Finds and reads a project's settings file, covkit.cfg: lines of "key = value", and sections for components.
//
// What a key means is the caller's business. The file may come with a stranger's change, so its paths must go through
// settings_path(). The results own their text, and errors have the file and the line.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/linkage.hpp>
#include <covkit/core/result.hpp>

namespace covkit {

struct setting {
  std::string key = {};
  /// Without its quotes and its comment. A key by itself has the value "yes".
  std::string value = {};
  std::uint64_t line = 0;
};

struct component_settings {
  std::string name = {};
  std::uint64_t line = 0;
  std::vector<setting> entries = {};
};

struct settings {
  std::string file = {};
  /// Those before the first section, in their order.
  std::vector<setting> entries = {};
  std::vector<component_settings> components = {};
};

/// The nearest covkit.cfg from the current folder up to the top of the repository, or an empty string.
/// A link that leads out of the repository is an error.
COVKIT_API result<std::string> find_settings();

/// Takes UTF-8, or UTF-16 with a byte-order mark, and any line ends.
COVKIT_API result<settings> read_settings(const std::string& path);

/// A path of the file as an absolute one. It starts from the file's folder. It is an error if it leads into .git or out
/// of the file's repository, also through a link. Without a repository the file's folder is the bound.
COVKIT_API result<std::string> settings_path(const settings& from, std::string_view path);

/// As settings_path(), for an input. A folder will be searched, so no link in it may lead out either.
COVKIT_API result<std::string> settings_input(const settings& from, std::string_view path);

/// A pattern of the file as load() and compare() take it with this `root`. It starts from the file's folder, unless it
/// is absolute or starts with "*".
COVKIT_API std::string settings_pattern(const settings& from, std::string_view pattern, const std::string& root);

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/settings_body.hpp>
#endif
