// The definitions for search.hpp.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <covkit/core/detail/glob.hpp>
#include <covkit/io/detail/folder.hpp>
#include <covkit/io/search.hpp>
#include <covkit/io/text_file.hpp>

namespace covkit {

COVKIT_API result<std::vector<std::string>> search_folder(const std::string& folder,
                                                          const std::vector<std::string_view>& extensions,
                                                          const search_options& options) {
  const auto wanted = [&](std::string_view name) {
    return std::any_of(extensions.begin(), extensions.end(), [&](std::string_view end) { return name.ends_with(end); });
  };
  if (wanted(folder) && detail::is_regular_file(folder)) return std::vector{folder};
  result<void> top;  // The folder itself is never skipped: a wrong name must not become an empty result.
  detail::walk_options walk{options.subfolders, options.follow_links};
  if (options.keep_going) {
    walk.on_unlisted = [&](const error& cause) {
      if (cause.where.file == folder) {
        top = cause;
      } else {
        detail::warn(options.on_warning, warning_kind::skipped, cause.message + "; skipped", cause.where);
      }
    };
  }
  COVKIT_ASSIGN(std::vector<std::string> found, detail::find_files(folder, wanted, walk));
  COVKIT_TRY(top);
  return found;
}

COVKIT_API result<std::vector<std::string>> expand_wildcards(const std::string& name) {
  if (name == "-" || detail::path_exists(name)) return std::vector{name};
  const std::string pattern = detail::fold_path(name);
  std::vector<std::string> matches;
  if (const std::size_t wildcard = pattern.find_first_of("*?"); wildcard != std::string::npos) {
    const std::string folder(detail::parent_path(std::string_view(pattern).substr(0, wildcard)));
    const auto fits = [&](std::string_view base) { return detail::glob_matches(detail::base_name(pattern), base); };
    const auto depth = [](const std::string& path) { return std::count(path.begin(), path.end(), '/'); };
    const bool recursive = pattern.find('/', wildcard) != std::string::npos;
    const auto found = detail::find_files(folder.empty() ? "." : folder, fits, {recursive});
    if (!found && detail::is_folder(found.error().where.file)) return found.error();
    for (std::size_t i = 0; found && i < found->size(); ++i) {
      std::string path = detail::fold_path((*found)[i]);
      if (depth(path) == depth(pattern) && detail::glob_matches(pattern, path)) matches.push_back(std::move(path));
    }
  }
  if (matches.empty())
    return detail::io_error(name, "read", std::make_error_code(std::errc::no_such_file_or_directory));
  return matches;
}

COVKIT_API result<std::vector<std::string>> read_input_list(const std::string& path) {
  COVKIT_ASSIGN(const input_file file, open_text(path));
  std::vector<std::string> names;
  for (std::string_view rest = file.bytes(); !rest.empty();) {
    const std::string_view name = detail::trim(detail::without_bom(detail::take_until(rest, '\n')));
    if (detail::contains(name, std::string_view("\0", 1))) {
      return error{error_code::malformed, "expected a list of file names, found binary data", {path}};
    }
    if (!name.empty() && name.front() != '#') names.emplace_back(name);
  }
  return names;
}

COVKIT_API result<std::vector<std::string>> expand_list(const std::string& name) {
  if (!detail::names_a_list(name)) return std::vector{name};
  return read_input_list(name.substr(1));
}

COVKIT_API std::function<bool(std::string_view path)> inside_folders(const std::vector<std::string>& folders) {
  const char* const shell_folder = std::getenv("PWD");
  const bool in_shell_folder = shell_folder != nullptr && detail::real_path(shell_folder) == detail::real_path(".");
  std::vector<std::string> spellings;
  for (const std::string& folder : folders) {
    spellings.push_back(detail::absolute_path(folder));
    spellings.push_back(detail::real_path(folder));
    if (in_shell_folder) spellings.push_back(detail::join_path(shell_folder, folder));
  }
  return [spellings = std::move(spellings)](std::string_view path) {
    return std::any_of(spellings.begin(), spellings.end(),
                       [&](const std::string& folder) { return detail::path_below(path, folder).has_value(); });
  };
}

COVKIT_API result<void> gcov::reset_counters(const std::string& folder, const search_options& options) {
  if (!covkit::detail::path_exists(folder)) return {};
  COVKIT_ASSIGN(const std::vector<std::string> files, search_folder(folder, {".gcda"}, options));
  for (const std::string& file : files) COVKIT_TRY(covkit::detail::remove_file(file));
  return {};
}

COVKIT_API bool gcov::holds_data(const std::string& path) {
  const auto is_data = [](const std::string& name) { return name.ends_with(".gcda") || name.ends_with(".gcda.gz"); };
  if (!covkit::detail::is_folder(path)) return is_data(path);
  const auto found = search_folder(path, {".gcda", ".profraw", ".proflite"}, {.keep_going = true});
  return found && !found->empty() && std::all_of(found->begin(), found->end(), is_data);
}

}  // namespace covkit
