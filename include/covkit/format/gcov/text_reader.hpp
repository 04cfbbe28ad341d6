// Reads a .gcov file, one source file per call to next(): annotated source, or the intermediate text of `gcov -i` up to
// GCC 8 and of llvm-cov. Several files may follow one another, as from `gcov --stdout`.
//
// The caller keeps the text alive. A record is valid until the following next(). Once next() has failed it keeps
// returning the same error. The text has no end mark, so a file that is cut between two rows looks whole.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/detail/path.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/format/gcov/detail/text_rows.hpp>
#include <covkit/format/gcov/options.hpp>

namespace covkit::gcov {

class text_reader {
 public:
  explicit text_reader(std::string_view text, read_options options = {}, reader_options how = {})
      : rest_(text), options_(std::move(options)), folder_(std::move(how.base_folder)) {
    target_.drop_exception_branches = how.drop_exception_branches;
    target_.dropped_block = how.dropped_block;
    advance();
  }
  template <std::same_as<std::string> Temporary>
  explicit text_reader(Temporary&&, read_options = {}, reader_options = {}) = delete;

  result<const file_view*> next() {
    return next_if([](std::string_view) { return true; });
  }

  /// Skips the files whose path is not `wanted`, without parsing their numbers.
  result<const file_view*> next_if(const detail::gcov::path_filter& wanted) {
    while (!failure_ && !row_.empty()) {
      if (detail::contains(row_, "\r")) {
        fail("expected rows that end in LF or CR LF, and not in a lone carriage return");
      } else if (row_.starts_with("version:")) {
        advance();
      } else if (!open_source()) {
        fail("expected a row such as \"-:0:Source:main.c\" or \"file:main.c\"");
      } else if (!wanted(path_)) {
        while (!row_.empty() && !source_name()) advance();
      } else if (read_rows()) {
        COVKIT_ASSIGN(const file_view* file, target_.builder.finish(options_.on_warning));
        warn_of_losses(*file);
        if (!file->empty()) return file;
      }
    }
    if (failure_) return *failure_;
    return nullptr;
  }

 private:
  /// To the next row that is not blank. At the end, the row is empty.
  void advance() noexcept {
    for (row_ = {}; row_.empty() && !rest_.empty(); ++line_) {
      row_is_whole_ = detail::contains(rest_, "\n") || rest_.ends_with('\r');
      row_ = detail::trim(detail::without_bom(detail::take_until(rest_, '\n')));
    }
  }

  std::optional<std::string_view> source_name() const noexcept {
    const auto name = detail::gcov::annotated_rows::source_name(row_);
    return name ? name : detail::gcov::intermediate_rows::source_name(row_);
  }

  bool open_source() {
    const std::optional<std::string_view> name = source_name();
    if (!name || name->empty()) return false;
    is_annotated_ = row_.starts_with('-');
    path_ = detail::join_path(folder_, *name);
    first_line_ = line_;
    advance();
    return true;
  }

  bool read_rows() {
    target_.builder.start({.path = path_});
    annotated_.start();
    intermediate_.start();
    for (; !row_.empty() && !source_name(); advance()) {
      if (is_annotated_ ? annotated_.read(row_, target_) : intermediate_.read(row_, target_)) continue;
      fail(is_annotated_ ? "expected a row of gcov's annotated source" : "expected a function, lcount or branch row");
      return false;
    }
    annotated_.finish(target_);
    return true;
  }

  void warn_of_losses(const file_view& file) {
    const location where{options_.name, first_line_};
    detail::gcov::warn_negative(options_.on_warning, where, std::exchange(target_.negative_counts, 0));
    if (std::exchange(target_.inexact_counts, 0) != 0) {
      detail::warn(options_.on_warning, warning_kind::inexact_count,
                   "counts are rounded or in percent; for exact ones run gcov with -c and without -H", where);
    }
    if (is_annotated_ && file.empty()) {
      detail::warn(options_.on_warning, warning_kind::no_rows,
                   detail::concat("has no counts for ", path_, "; gcov writes none if it cannot open the source"),
                   where);
    }
  }

  void fail(std::string_view expectation) {
    failure_ = row_is_whole_
                   ? error{error_code::malformed, detail::concat(expectation, ", found ", detail::excerpt(row_))}
                   : error{error_code::truncated, "truncated: the text stops in " + detail::excerpt(row_)};
    failure_->where = {options_.name, line_};
  }

  std::string_view rest_;
  std::string_view row_;
  bool row_is_whole_ = true;
  std::uint64_t line_ = 0;
  read_options options_;
  std::string folder_;
  std::string path_;
  std::uint64_t first_line_ = 0;
  bool is_annotated_ = false;
  detail::gcov::annotated_rows annotated_;
  detail::gcov::intermediate_rows intermediate_;
  detail::gcov::text_target target_;
  std::optional<error> failure_;
};

}  // namespace covkit::gcov
