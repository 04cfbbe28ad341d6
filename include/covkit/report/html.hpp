// An HTML report that opens from a disk, with no server and no network.
//
// It is an index page and, beside it, one flat folder of the other pages, a style sheet and scripts. The
// pages go to a callback; save/html_files.hpp has one that writes them to a folder. A missing source
// is a warning. If a page is refused, the index is not written.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/comparison.hpp>
#include <covkit/algorithm/gate.hpp>
#include <covkit/core/executor.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/report/options.hpp>

namespace covkit::html {

/// Takes one file of the report, by its path relative to the index's folder.
using page_handler = std::function<result<void>(const std::string& path, std::string_view content)>;

/// `source`, `withheld` and the page handler are called from several threads at once; the other two one at a time.
struct write_options {
  /// "Coverage" if empty.
  std::string title = {};
  /// A file name. The other files go into a folder named after it: "index_files".
  std::string index = "index.html";
  /// Without it the pages show counts only.
  source_provider source = {};
  /// 0 is one per processor.
  std::size_t threads = 0;
  /// Hears warning_kind::missing_source once, with a count.
  warning_handler on_warning = {};
  progress_handler on_progress = {};
  covkit::executor executor = {};
  /// Tells a source that was withheld from one that was not found, so that the report can say which.
  std::function<bool(std::string_view path)> withheld = {};
  /// For write_folder() without a `source`: folders besides the root whose files may be shown.
  std::vector<std::string> source_folders = {};
  /// The gates that were checked, for the pages to show. Those that are not among the failures passed.
  std::vector<gate> gates = {};
  std::vector<failed_gate> failures = {};
  /// What was noticed while the data was loaded, for the pages to show.
  std::vector<warning> warnings = {};
};

/// With a base or a patch there are also pages of the changes, and with a per-test index a page of the tests.
COVKIT_API result<void> write(const comparison& data, const page_handler& on_page, const write_options& options = {});

}  // namespace covkit::html

#ifndef COVKIT_COMPILED
#include <covkit/report/detail/html_body.hpp>
#endif
