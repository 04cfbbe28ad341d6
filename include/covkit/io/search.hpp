// Finds input files by extension below a folder, by a wildcard that no shell expanded, or in a list.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/linkage.hpp>

namespace covkit {

struct search_options {
  bool subfolders = true;
  /// Enter linked folders, each real folder once.
  bool follow_links = false;
  /// Skip a subfolder that cannot be listed, with a warning_kind::skipped warning, instead of failing.
  bool keep_going = false;
  warning_handler on_warning = {};
};

/// The files below `folder` whose names end in one of `extensions`, sorted. `folder` may itself be such a file.
/// Pipes, sockets and devices are passed over.
COVKIT_API result<std::vector<std::string>> search_folder(const std::string& folder,
                                                          const std::vector<std::string_view>& extensions,
                                                          const search_options& options = {});

/// The name itself if it exists or is "-". Otherwise the files that it matches, where `*` and `?` cross no "/".
/// It is an error if there are none.
COVKIT_API result<std::vector<std::string>> expand_wildcards(const std::string& name);

/// The names in a file, one to a line. Blank lines and "#" comments are skipped.
COVKIT_API result<std::vector<std::string>> read_input_list(const std::string& path);

/// For "@FILE" the names in that list, and otherwise the name itself. The load functions do this by themselves.
COVKIT_API result<std::vector<std::string>> expand_list(const std::string& name);

/// Tells whether an absolute path lies below one of the folders, as load_options::keep wants it. A compiler may have
/// recorded a folder with its links resolved or as the shell spelled it, so both count.
COVKIT_API std::function<bool(std::string_view path)> inside_folders(const std::vector<std::string>& folders);

namespace gcov {

/// Whether this is a .gcda file, or a folder that holds some and no raw LLVM profile.
COVKIT_API bool holds_data(const std::string& path);

/// Deletes the .gcda files below `folder`, so that counting starts again. A folder that is not there has none.
COVKIT_API result<void> reset_counters(const std::string& folder, const search_options& options = {});

}  // namespace gcov
}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/io/detail/search_body.hpp>
#endif
