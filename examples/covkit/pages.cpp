#include "pages.hpp"

#include <filesystem>

#include <covkit/core/detail/text.hpp>
#include <covkit/io/input_file.hpp>
#include <covkit/io/spread_threads.hpp>
#include <covkit/load/root.hpp>
#include <covkit/save/outputs.hpp>

#include "console.hpp"

namespace cli {

covkit::result<void> save_pages(const covkit::findings& found, const page_request& request) {
  const std::string index = request.folder + "/index.html";
  const std::filesystem::path index_file(std::u8string(index.begin(), index.end()));
  // If it cannot be removed, saving says that it is in the way.
  if (std::error_code ignored; std::filesystem::is_regular_file(index_file, ignored)) {
    COVKIT_ASSIGN(const covkit::input_file page, covkit::input_file::open(index, covkit::read_mode::copy));
    if (covkit::detail::contains(page.bytes(), request.former_mark)) std::filesystem::remove(index_file, ignored);
  }
  covkit::save_options options;
  options.format = "html";
  options.root = covkit::find_root(request.root);
  options.source_folders = request.source_folders;
  options.title = request.title;
  options.threads = request.threads;
  options.executor = covkit::spread_threads();
  options.on_warning = say_warning;
  options.on_progress = progress_bar();
  return covkit::save(found, {request.folder + '/'}, options);
}

}  // namespace cli
