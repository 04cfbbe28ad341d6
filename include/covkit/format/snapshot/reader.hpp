// Reads a snapshot, one source file and test name per call to next(), sorted by path.
//
// The caller keeps the bytes alive; they need no alignment. A record is valid until the following call. Only the parts
// that are asked for are touched, and each is checked against its checksum first. Once a call has failed, the reader
// keeps returning the same error.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/format/snapshot/detail/record_decoder.hpp>
#include <covkit/format/snapshot/detail/test_decoder.hpp>

namespace covkit::snapshot {

class reader {
 public:
  /// `options.on_warning` hears the doubts that the snapshot was written with.
  explicit reader(std::string_view bytes, read_options options = {})
      : archive_(detail::snapshots::archive::open(bytes, std::move(options))),
        end_(archive_ ? archive_->record_count() : 0) {}
  template <std::same_as<std::string> Temporary>
  explicit reader(Temporary&&, read_options = {}) = delete;

  result<const file_view*> next() {
    return next_if([](std::string_view) { return true; });
  }

  /// Skips the records whose path is not `wanted`, without touching their points.
  template <class Wanted>
  result<const file_view*> next_if(const Wanted& wanted) {
    COVKIT_TRY(archive_);
    while (next_ != end_) {
      const result<detail::snapshots::record_head> head = archive_->head(next_++);
      if (!head) return fail(head.error());
      if (head->path < std::exchange(last_path_, head->path)) {
        return fail(archive_->damaged("the index is out of order", 0));
      }
      if (!wanted(head->path)) continue;
      if (const result<void> read = decoder_.start(*archive_, *head); !read) return fail(read.error());
      record_ = decoder_.finish();
      if (const result<void> read = add_tests(*head); !read) return fail(read.error());
      return &record_;
    }
    return nullptr;
  }

  /// Looks a path up in the index, and gives the number of its records: one for each test name. next() then yields
  /// those and no others. It can be called any number of times.
  result<std::size_t> find(std::string_view path) {
    COVKIT_TRY(archive_);
    archive_->forget_charges();
    const result<std::size_t> first = archive_->lower_bound(path);
    if (!first) return fail(first.error());
    for (next_ = end_ = *first; end_ != archive_->record_count(); ++end_) {
      const result<detail::snapshots::record_head> head = archive_->head(end_);
      if (!head) return fail(head.error());
      if (head->path != path) break;
    }
    last_path_ = {};
    return end_ - next_;
  }

 private:
  result<void> add_tests(const detail::snapshots::record_head& head) {
    if (!head.has_marks()) return {};
    if (!tests_) {
      COVKIT_ASSIGN(tests_, detail::snapshots::read_tests(*archive_));
    }
    COVKIT_ASSIGN(marks_, detail::snapshots::read_marks(*archive_, head, record_, tests_));
    record_.tests = marks_->index();
    return {};
  }

  error fail(error cause) {
    archive_ = cause;
    return cause;
  }

  result<detail::snapshots::archive> archive_;
  std::size_t next_ = 0;
  std::size_t end_;
  std::string_view last_path_;
  detail::snapshots::record_decoder decoder_;
  file_view record_;
  detail::shared_table tests_;
  std::optional<detail::test_marks> marks_;
};

}  // namespace covkit::snapshot
