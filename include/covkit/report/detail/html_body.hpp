// The definitions for html.hpp.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/core/detail/sorted_order.hpp>
#include <covkit/report/detail/html_assets.hpp>
#include <covkit/report/detail/html_changes.hpp>
#include <covkit/report/detail/html_index.hpp>
#include <covkit/report/detail/html_tests.hpp>
#include <covkit/report/html.hpp>

namespace covkit::detail::reports {

class html_writer {
 public:
  html_writer(const comparison& data, const html::page_handler& on_page, const html::write_options& options)
      : data_(data),
        on_page_(on_page),
        options_(options),
        report_{data, options},
        folder_(pages_folder(options.index) + '/'),
        sections_(report_.files.size()),
        functions_(data.files().size()) {}

  result<void> run() {
    COVKIT_TRY(put_asset("covkit.css", html_style));
    COVKIT_TRY(put_asset("covkit.js", html_script));
    const crew workers = crew(options_.threads, options_.executor).at_most(data_.files().size());
    std::vector<std::string> pages(workers.threads);  // Each keeps its memory from one file to the next.
    // So no thread is left with a long page at the end, and the memory of the first serves for the others.
    const std::vector<std::size_t> order =
        largest_first(data_.files().size(), [this](std::size_t file) { return page_size(data_.files()[file].now); });
    parallel_for(order.size(), workers,
                 [&](std::size_t turn, std::size_t worker) { put_source_page(order[turn], pages[worker]); });
    COVKIT_TRY(failure_);
    if (report_.has_functions()) {
      pages[0].clear();
      put_functions_page(pages[0], report_, functions_);
      COVKIT_TRY(on_page_(folder_ + "functions.html", pages[0]));
    }
    if (report_.has_tests()) {
      COVKIT_TRY(on_page_(folder_ + "tests.js", tests_script(data_)));
      COVKIT_TRY(on_page_(folder_ + "tests.html", tests_page(report_)));
    }
    std::vector<warning> warnings = options_.warnings;
    if (missing_ != 0 && options_.source) {
      const std::string path(data_.files()[first_missing_].now.path);
      warnings.push_back(
          {warning_kind::missing_source, "source not found, so its page shows only counts", {path}, missing_});
      if (options_.on_warning) options_.on_warning(warnings.back());
    }
    const std::string summary = report_summary(report_, warnings);
    if (is_change(data_)) COVKIT_TRY(put_changes(summary));
    return on_page_(options_.index, index_page(report_, summary));
  }

 private:
  /// A guess at the bytes of a file's page.
  static std::size_t page_size(const file_view& file) noexcept {
    return 300 * file.lines.size() + 40 * file.branches.size() + 300 * file.functions.size();
  }

  result<void> put_asset(std::string_view name, std::span<const std::string_view> parts) const {
    std::string text;
    for (const std::string_view part : parts) text += part;
    return on_page_(concat(folder_, name), text);
  }

  void put_source_page(std::size_t index, std::string& page) {
    if (failed_) return;
    const listed_file& file = report_.files[index];
    const file_view& now = file.measured->now;
    const std::optional<std::string> source = options_.source ? options_.source(now.path) : std::nullopt;
    const bool withheld = !source && options_.withheld && options_.withheld(now.path);
    const source_state state = source ? source_state::shown : withheld ? source_state::withheld : source_state::missing;
    const std::vector<source_function> written = list_grouped_functions(now, file.measured->written);
    const annotated_source annotated(file, written, source ? std::string_view(*source) : std::string_view());
    const std::string notices = source_notices(annotated, state);
    page.clear();
    page.reserve(page_size(now));
    page += source_page_start(report_, file, notices);
    function_writer functions(*file.measured, page, functions_[index]);
    const bool functions_last = function_writer::goes_below(written);
    functions_last ? functions.put_link(written) : functions.put(written);
    put_source_text(page, report_, file, annotated);
    if (functions_last) functions.put(written);
    page += page_end;
    if (is_change(data_)) sections_[index] = changes_of(report_, index, &annotated, notices);
    const result<void> done = on_page_(folder_ + file.page, page);

    const std::lock_guard lock(mutex_);
    if (!done && !failed_.exchange(true)) failure_ = done;
    if (state == source_state::missing && (missing_++ == 0 || index < first_missing_)) first_missing_ = index;
    if (options_.on_progress) options_.on_progress({"writing HTML", ++done_, data_.files().size()});
  }

  result<void> put_changes(std::string_view summary) {
    for (std::size_t i = data_.files().size(); i < sections_.size(); ++i) sections_[i] = changes_of(report_, i);
    const change_pages pages(report_, sections_);
    for (std::size_t page = pages.size(); page-- != 0;)
      COVKIT_TRY(on_page_(folder_ + change_pages::name(page), pages.text(page, summary)));
    return {};
  }

  const comparison& data_;
  const html::page_handler& on_page_;
  const html::write_options& options_;
  site report_;
  std::string folder_;
  std::vector<change_section> sections_;
  std::vector<std::string> functions_;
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
