// The definitions for html.hpp.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/report/detail/html_overview.hpp>
#include <covkit/report/detail/html_script.hpp>
#include <covkit/report/detail/html_style.hpp>
#include <covkit/report/html.hpp>

namespace covkit::detail::reports {

class html_writer {
 public:
  html_writer(const comparison& data, const html::page_handler& on_page, const html::write_options& options)
      : data_(data),
        on_page_(on_page),
        options_(options),
        folder_(pages_folder(options.index) + '/'),
        inner_{options.title.empty() ? "Coverage" : options.title, "../" + url_segment(options.index), "",
               is_change(data)},
        sections_(data.files().size()) {}

  result<void> run() {
    COVKIT_TRY(on_page_(folder_ + "covkit.css", html_style));
    COVKIT_TRY(on_page_(folder_ + "covkit.js", concat(html_index_script, html_source_script)));
    parallel_for(data_.files().size(), crew(options_.threads, options_.executor),
                 [this](std::size_t file, std::size_t) { put_source_page(file); });
    COVKIT_TRY(failure_);
    if (is_change(data_)) COVKIT_TRY(on_page_(folder_ + "changes.html", changes_page(inner_, data_, sections_)));
    if (missing_ != 0 && options_.source && options_.on_warning) {
      const std::string path(data_.files()[first_missing_].now.path);
      options_.on_warning(
          {warning_kind::missing_source, "source not found, so its page shows only counts", {path}, missing_});
    }
    const site outer{inner_.title, url_segment(options_.index), url_segment(pages_folder(options_.index)) + '/',
                     is_change(data_)};
    return on_page_(options_.index, index_page(outer, data_));
  }

 private:
  void put_source_page(std::size_t index) {
    if (failed_) return;
    const compared_file& file = data_.files()[index];
    const std::optional<std::string> source = options_.source ? options_.source(file.now.path) : std::nullopt;
    const bool withheld = !source && options_.withheld && options_.withheld(file.now.path);
    const source_state state = source ? source_state::shown : withheld ? source_state::withheld : source_state::missing;
    const source_rows rows(file, source ? std::string_view(*source) : std::string_view());
    if (is_change(data_)) sections_[index] = changes_of(file, rows, state);
    const result<void> written = on_page_(folder_ + page_name(file), source_page(inner_, data_, file, rows, state));

    const std::lock_guard lock(mutex_);
    if (!written && !failed_.exchange(true)) failure_ = written;
    if (state == source_state::missing && (missing_++ == 0 || index < first_missing_)) first_missing_ = index;
    if (options_.on_progress) options_.on_progress({"writing HTML", ++done_, data_.files().size()});
  }

  const comparison& data_;
  const html::page_handler& on_page_;
  const html::write_options& options_;
  std::string folder_;
  site inner_;
  std::vector<change_section> sections_;
  std::mutex mutex_;
  std::atomic<bool> failed_{false};
  result<void> failure_;
  std::uint64_t done_ = 0;
  std::uint64_t missing_ = 0;
  std::size_t first_missing_ = 0;
};

}  // namespace covkit::detail::reports

namespace covkit::html {

COVKIT_API result<void> write(const comparison& data, const page_handler& on_page, const write_options& options) {
  if (options.index.empty() || detail::base_name(options.index) != options.index) {
    return error{error_code::argument, "expected a file name for the index, found " + detail::excerpt(options.index)};
  }
  return detail::reports::html_writer(data, on_page, options).run();
}

}  // namespace covkit::html
