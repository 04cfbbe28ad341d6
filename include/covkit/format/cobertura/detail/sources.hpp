// From a class's filename to a path. A report may list several <source> folders, and does not say which of them
// holds which file.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/codec/xml.hpp>
#include <covkit/core/detail/path.hpp>

namespace covkit::detail::cobertura_xml {

/// A pass of its own, since some tools put <sources> last.
inline result<std::vector<std::string>> read_sources(std::string_view text, const read_options& options) {
  std::vector<std::string> folders;
  std::set<std::string> seen;
  std::string content;
  bool in_source = false;
  for (xml_parser xml(text, options);;) {
    COVKIT_ASSIGN(const xml_event event, xml.next());
    if (event == xml_event::done || (event == xml_event::end && xml.name() == "sources")) return folders;
    if (event == xml_event::start) {
      in_source = xml.name() == "source";
      content.clear();
    } else if (event == xml_event::text && in_source) {
      COVKIT_ASSIGN(const std::string piece, xml.text());
      content += piece;
    } else if (event == xml_event::end && std::exchange(in_source, false)) {
      const std::string folder = fold_path(trim(content));
      // Cobertura's Maven plug-in lets an option of its command line slip into the list.
      if (folder != "--source" && seen.insert(folder).second) folders.push_back(folder);
    }
  }
}

struct placed_file {
  std::string path;
  /// Why the path is a guess. Empty if it is certain.
  std::string doubt = {};
};

inline placed_file place_file(const std::vector<std::string>& folders, std::string_view name,
                              const std::function<bool(std::string_view path)>& exists) {
  if (folders.empty() || is_absolute(name)) return {fold_path(name)};
  if (folders.size() == 1) return {join_path(folders[0], name, dot_dot::keep)};
  std::vector<std::string> found;
  for (const std::string& folder : folders) {
    if (std::string path = join_path(folder, name, dot_dot::keep); exists && exists(path))
      found.push_back(std::move(path));
  }
  if (found.size() == 1) return {found[0]};
  const std::string path = found.empty() ? join_path(folders[0], name, dot_dot::keep) : found[0];
  return {path, concat(name, " is in ", found.empty() ? "none" : std::to_string(found.size()), " of the ",
                       folders.size(), " <source> folders, so it is taken to be ", path,
                       found.empty() ? "; map the folders to where the sources are" : "")};
}

}  // namespace covkit::detail::cobertura_xml
