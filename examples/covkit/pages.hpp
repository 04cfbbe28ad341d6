// Writes covkit's HTML report for a command that stands in for another tool.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/findings.hpp>

namespace cli {

struct page_request {
  std::string folder = {};
  std::string title = {};
  /// A text that only the other tool's index page has. Such a page is replaced, as that tool would replace it.
  std::string_view former_mark = {};
  std::size_t threads = 0;
  /// By default the repository's top.
  std::string root = {};
  std::vector<std::string> source_folders = {};
};

covkit::result<void> save_pages(const covkit::findings& found, const page_request& request);

}  // namespace cli
