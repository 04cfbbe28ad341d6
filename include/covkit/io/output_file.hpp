// Files that appear whole or not at all: one at a time, or many together.
//
// Bytes wait in a file without a name until commit(). Until then, and after any failure, the old content stays, so an
// output may also be an input. A replaced file keeps its owner, group and mode, and a read-only one is refused. One
// that cannot be replaced by renaming, such as a bind mount, is overwritten once its content is complete. A symbolic
// link stays a link and its target is replaced. Devices and pipes are written directly.
//
// A commit holds back SIGINT, SIGTERM and SIGHUP on its thread until it has finished or undone its work.
// Nothing is synced to disk, so none of this holds against a power cut.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <covkit/core/linkage.hpp>
#include <covkit/core/output.hpp>
#include <covkit/core/result.hpp>
#include <covkit/io/detail/folder.hpp>

namespace covkit {

/// Writes the content of one file.
using content_writer = std::function<result<void>(output_ref)>;

/// Creates the file, lets `write` fill it, and commits it if that succeeded. "-" is standard output.
COVKIT_API result<void> write_file(const std::string& path, const content_writer& write);

/// The same for a relative `name` that the user did not choose. Missing folders are made, and nothing outside `folder`
/// is touched: a link of that name is replaced, and a linked subfolder or a name that climbs out is an error.
COVKIT_API result<void> write_file_below(const std::string& folder, std::string_view name, const content_writer& write);

/// `write` itself, unless `path` is "-" and standard output is a terminal. Data formats keep the bytes of names, so for
/// a terminal all control characters but tabs and line ends then become \xNN.
COVKIT_API content_writer terminal_safe(const std::string& path, content_writer write);

class output_file {
 public:
  /// "-" is standard output.
  COVKIT_API static result<output_file> create(const std::string& path);

  COVKIT_API output_file(output_file&& other) noexcept;
  output_file& operator=(output_file&&) = delete;
  COVKIT_API ~output_file();

  /// Not buffered: covkit's writers bring their own buffer.
  COVKIT_API result<void> write(std::string_view bytes);

  /// Fails if any write did.
  COVKIT_API result<void> commit();

 private:
  struct state;
  COVKIT_API explicit output_file(std::unique_ptr<state> opened) noexcept;

  std::unique_ptr<state> state_;
};

/// Any number of files that change together or not at all. It holds a few descriptors, however many files there are.
/// Only what went to a device or a pipe cannot be taken back. Use it from one thread at a time.
class output_group {
 public:
  COVKIT_API output_group();
  output_group(const output_group&) = delete;
  output_group& operator=(const output_group&) = delete;
  COVKIT_API ~output_group();

  /// As write_file() and write_file_below(). `write` is called at once, but the file changes only in commit().
  COVKIT_API result<void> add(const std::string& path, const content_writer& write);
  COVKIT_API result<void> add_below(const std::string& folder, std::string_view name, const content_writer& write);

  /// Fails if any addition did. After a failure every file is as it was, or else the error names it.
  COVKIT_API result<void> commit();

 private:
  struct state;

  std::unique_ptr<state> state_;
};

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/io/detail/output_body.hpp>
#endif
