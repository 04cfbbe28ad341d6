// The definitions for html_files.hpp.
#pragma once

#include <string>
#include <string_view>

#include <covkit/io/output_file.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/report/detail/html_page.hpp>
#include <covkit/save/html_files.hpp>

namespace covkit {
namespace detail::reports {

/// Whether writing there would destroy a page that is not covkit's.
inline bool holds_foreign_page(const std::string& path) {
  if (!is_regular_file(path)) return false;
  const result<input_file> old = input_file::open(path);
  return !old || !(old->bytes().empty() || old->bytes().starts_with(html_prologue));
}

}  // namespace detail::reports

namespace html {

COVKIT_API result<void> write_folder(const comparison& data, const std::string& folder, write_options options) {
  const auto place = [&](std::string_view path) { return detail::join_path(folder, path, detail::dot_dot::keep); };
  const std::string pages = detail::reports::pages_folder(options.index);
  for (const std::string& path : {place(options.index), place(pages + "/changes.html")}) {
    if (!detail::reports::holds_foreign_page(path)) continue;
    return error{error_code::io,
                 "covkit did not write this file and will not replace it; remove it, or write elsewhere",
                 {path}};
  }
  COVKIT_TRY(detail::create_folders(place(pages)));
  if (!options.source) options.source = disk_sources(data.root());
  const auto on_page = [&](const std::string& path, std::string_view content) {
    return write_file(place(path), [&](output_ref out) { return out.write(content); });
  };
  return write(data, on_page, options);
}

}  // namespace html
}  // namespace covkit
