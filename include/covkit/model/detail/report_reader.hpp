// What the readers of other tools' reports have in common: next(), next_if(), and an error that sticks.
//
// The parser behind a reader is private to its body, so that the reader's header is cheap to include.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/model/file_view.hpp>

namespace covkit::detail {

using path_test = std::function<bool(std::string_view path)>;

class report_parser {
 public:
  report_parser() = default;
  report_parser(const report_parser&) = delete;
  report_parser& operator=(const report_parser&) = delete;
  virtual ~report_parser() = default;

  /// The record may be empty. It is not called again after an error or the end.
  virtual result<const file_view*> next(const path_test& wanted) = 0;

  /// Hears, every few megabytes, how much of the text is done with. That part must stay readable.
  std::function<void(std::size_t offset)> on_passed;

 protected:
  void passed(std::size_t offset) {
    constexpr std::size_t step = std::size_t{4} << 20;
    if (on_passed && offset >= told_ + step) on_passed(told_ = offset);
  }

 private:
  std::size_t told_ = 0;
};

class report_reader {
 public:
  result<const file_view*> next() {
    return next_if([](std::string_view) { return true; });
  }

  /// Skips the files whose path is not `wanted`, without parsing their numbers.
  /// The last path that `wanted` is asked about is that of the record.
  result<const file_view*> next_if(const std::function<bool(std::string_view path)>& wanted) {
    while (!failure_ && !ended_) {
      result<const file_view*> file = parser_->next(wanted);
      if (!file) {
        failure_ = file.error();
      } else if (*file == nullptr) {
        ended_ = true;
      } else if (!(*file)->empty()) {
        return file;
      }
    }
    if (failure_) return *failure_;
    return nullptr;
  }

 protected:
  explicit report_reader(std::unique_ptr<report_parser> parser) noexcept : parser_(std::move(parser)) {}

  const report_parser& parser() const noexcept { return *parser_; }

 private:
  friend report_parser& parser_of(report_reader& reader) noexcept { return *reader.parser_; }

  std::unique_ptr<report_parser> parser_;
  std::optional<error> failure_;
  bool ended_ = false;
};

}  // namespace covkit::detail
