// Source text from the disk, for exclusion markers and the reports that show it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/io/detail/folder.hpp>
#include <covkit/io/text_file.hpp>

namespace covkit {

/// A relative path is looked for in `root`, and then in the current folder.
/// Only regular files are read, since a coverage file could name a pipe or a device.
COVKIT_API source_provider disk_sources(std::string root = {});

/// The sources whose text may be copied into a report. Coverage data can name any file on the machine, and reports get
/// published. So this is disk_sources(), but only for a file that, with its links resolved,
///   - looks like source code: by its extension, or by having none and lying below a folder named "include"; or
///   - lies below `root` or one of `folders`, and outside the hidden files and folders in there.
/// It serves as a source_provider, also for several threads at once. Copies share what they have withheld.
class report_sources {
 public:
  /// An empty `root` is the current folder. The top of a file system is no project, so it opens nothing as a root.
  COVKIT_API explicit report_sources(const std::string& root, const std::vector<std::string>& folders = {});

  COVKIT_API std::optional<std::string> operator()(std::string_view path) const;

  /// Whether the file is there, and may not be shown.
  COVKIT_API bool withholds(std::string_view path) const;

  /// One warning_kind::withheld_source for all that was asked for and withheld, if anything was.
  COVKIT_API void warn_of_withheld(const warning_handler& on_warning) const;

 private:
  struct state;

  std::shared_ptr<state> state_;
};

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/io/detail/sources_body.hpp>
#endif
