// The definitions for html_files.hpp.
#pragma once

#include <string>
#include <string_view>

#include <covkit/io/detail/interrupts.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/report/detail/html_site.hpp>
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
  for (const std::string& path : {place(options.index), place(pages + "/changes.html"),
                                  place(pages + "/functions.html"), place(pages + "/tests.html")}) {
    if (!detail::reports::holds_foreign_page(path)) continue;
    return error{error_code::io,
                 "covkit did not write this file and will not replace it; remove it, or write elsewhere",
                 {path}};
  }
  const report_sources sources(data.root(), options.source_folders);
  if (!options.source) {
    options.source = sources;
    options.withheld = [&sources](std::string_view path) { return sources.withholds(path); };
  }
  // Some thread is nearly always between naming a temporary file and renaming it, so a signal waits for all of them.
  const detail::interrupt_hold hold;
  const auto on_page = [&](const std::string& path, std::string_view content) -> result<void> {
    if (hold.interrupted()) return detail::io_error(place(path), "write", std::make_error_code(std::errc::interrupted));
    return write_file_below(folder, path, [&](output_ref out) { return out.write(content); });
  };
  COVKIT_TRY(write(data, on_page, options));
  sources.warn_of_withheld(options.on_warning);
  return {};
}

}  // namespace html
}  // namespace covkit
