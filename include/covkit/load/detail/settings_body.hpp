// The definitions for settings.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/text.hpp>
#include <covkit/io/detail/folder.hpp>
#include <covkit/io/detail/system.hpp>
#include <covkit/io/text_file.hpp>
#include <covkit/load/detail/repository.hpp>
#include <covkit/load/settings.hpp>

namespace covkit {
namespace detail::settings_file {

inline bool is_comment(std::string_view text) { return text.empty() || text.front() == '#' || text.front() == ';'; }

/// Text that was pasted from a web page has no-break spaces.
inline std::string with_plain_blanks(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (consume(text, "\xC2\xA0")) {
      plain += ' ';
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  return plain;
}

/// A comment after a value has a blank on both sides of its "#", so that "Build #5" stays whole.
inline std::string_view bare_value(std::string_view text) {
  if (text.starts_with('"') || text.starts_with('\'')) {
    const std::size_t end = text.find(text.front(), 1);
    if (end != std::string_view::npos && is_comment(trim(text.substr(end + 1)))) return text.substr(1, end - 1);
  }
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '#' && is_blank(text[at - 1]) && (at + 1 == text.size() || is_blank(text[at + 1]))) {
      return trim(text.substr(0, at));
    }
  }
  return text;
}

class parser {
 public:
  explicit parser(const std::string& path) : read_{path} {}

  result<settings> run(std::string_view text) {
    for (text = without_bom(text); !text.empty();) {
      const std::string_view whole = text.substr(0, text.find_first_of("\r\n"));
      text.remove_prefix(whole.size());
      consume(text, "\r");
      consume(text, "\n");
      ++line_;
      if (whole.find('\0') != std::string_view::npos) {
        return bad("expected text, found a zero byte; save the file as UTF-8");
      }
      const std::string plain = with_plain_blanks(whole);
      const std::string_view line = trim(plain);
      if (!is_comment(line)) COVKIT_TRY(line.front() == '[' ? take_section(line) : take_entry(line));
    }
    return std::move(read_);
  }

 private:
  error bad(std::string message) const { return {error_code::malformed, std::move(message), {read_.file, line_}}; }

  result<void> take_section(std::string_view line) {
    std::string_view rest = line.substr(1);
    std::string_view title = trim(take_until(rest, ']'));
    if (!contains(line, "]") || !is_comment(trim(rest)) || !consume(title, "component") || title.empty() ||
        !is_blank(title.front())) {
      return bad("expected [component NAME], found " + excerpt(line));
    }
    const std::string name(bare_value(trim(title)));
    if (name.empty()) return bad("a component needs a name");
    if (!names_.insert(name).second) return bad(concat("the component ", excerpt(name), " has two sections"));
    read_.components.push_back({name, line_});
    return {};
  }

  result<void> take_entry(std::string_view line) {
    std::string_view rest = line;
    consume(rest, "--");
    const std::string_view key = rest.substr(0, rest.find_first_of("= \t"));
    rest = trim(rest.substr(key.size()));
    const bool has_value = consume(rest, "=");
    if (key.empty() || (!has_value && !is_comment(rest))) return bad("expected KEY = VALUE, found " + excerpt(line));
    const std::string_view value = has_value ? bare_value(trim(rest)) : "yes";
    if (value.empty()) return bad(concat("expected a value after ", excerpt(line)));
    (read_.components.empty() ? read_.entries : read_.components.back().entries)
        .push_back({std::string(key), std::string(value), line_});
    return {};
  }

  settings read_;
  std::uint64_t line_ = 0;
  std::set<std::string> names_;
};

inline std::string folder_of(const settings& from) { return real_path(parent_path(absolute_path(from.file))); }

/// Windows and macOS take any case, and Windows drops final dots and blanks.
inline bool is_git_folder(std::string_view name) {
  constexpr std::string_view git = ".git";
  name = name.substr(0, name.find_last_not_of(". ") + 1);
  return std::equal(name.begin(), name.end(), git.begin(), git.end(), same_on_windows);
}

/// `path` is absolute and folded, and `top` has no links.
inline bool stays_within(const std::string& path, const std::string& top) {
  if (!is_local_path(path)) return false;
  // A link to nothing is not resolved, yet writing to it would create what it names.
  for (std::string_view part = path; !path_exists(part) && part != parent_path(part); part = parent_path(part)) {
    if (is_link(part)) return false;
  }
  const std::string real = real_path(path);
  const auto below = path_below(real, top);
  for (std::string_view rest = below.value_or(""); !rest.empty();) {
    if (is_git_folder(take_until(rest, '/'))) return false;
  }
  return below.has_value();
}

}  // namespace detail::settings_file

COVKIT_API result<std::string> find_settings() {
  const std::string here = detail::real_path(".");
  const std::string top = detail::repository_of(here);
  for (std::string_view folder = here;; folder = detail::parent_path(folder)) {
    std::string file = detail::join_path(folder, "covkit.cfg");
    if (detail::path_exists(file) || detail::is_link(file)) {
      if (detail::is_regular_file(file) && detail::settings_file::stays_within(file, top)) return file;
      return error{error_code::argument, "expected a regular file within the repository", {file}};
    }
    if (folder == top) return std::string();
  }
}

COVKIT_API result<settings> read_settings(const std::string& path) {
  COVKIT_ASSIGN(const input_file text, open_text(path, read_mode::copy));
  return detail::settings_file::parser(path).run(text.bytes());
}

COVKIT_API result<std::string> settings_path(const settings& from, std::string_view path) {
  const std::string folder = detail::settings_file::folder_of(from);
  const std::string whole = detail::join_path(folder, detail::with_separator(path, '/'));
  if (!detail::settings_file::stays_within(whole, detail::repository_of(folder))) {
    return error{error_code::argument,
                 detail::excerpt(path) + " leads out of the repository or into .git, which a settings file may not do"};
  }
  // A final slash tells a folder from a file.
  return !path.empty() && detail::is_separator(path.back()) ? whole + '/' : whole;
}

COVKIT_API result<std::string> settings_input(const settings& from, std::string_view path) {
  COVKIT_ASSIGN(std::string whole, settings_path(from, path));
  const std::string top = detail::repository_of(detail::settings_file::folder_of(from));
  // A folder that cannot be listed here cannot be searched later.
  constexpr auto how = detail::fs::directory_options::skip_permission_denied;
  std::error_code cause;
  std::set<std::string> seen;
  for (std::vector<std::string> folders{detail::real_path(whole)}; !folders.empty();) {
    const std::string folder = std::move(folders.back());
    folders.pop_back();
    if (!seen.insert(folder).second) continue;
    for (detail::fs::directory_iterator at(detail::native_path(folder), how, cause), end; at != end;
         at.increment(cause)) {
      const std::string entry = detail::path_text(at->path());
      if (detail::is_link(entry) && !detail::settings_file::stays_within(entry, top)) {
        return error{error_code::argument, detail::concat("the link ", detail::printable(entry),
                                                          " leads out of the repository or into .git")};
      }
      if (detail::is_folder(entry)) folders.push_back(detail::real_path(entry));
    }
  }
  return whole;
}

COVKIT_API std::string settings_pattern(const settings& from, std::string_view pattern, const std::string& root) {
  if (pattern.starts_with('*') || detail::is_absolute(pattern)) return std::string(pattern);
  std::string whole = detail::join_path(detail::settings_file::folder_of(from), pattern);
  const auto below = detail::path_below(whole, detail::real_path(root));
  return below ? std::string(*below) : whole;
}

}  // namespace covkit
