// The sinks for LLVM's three profile formats:
//
//   copy(llvm::raw_reader{bytes} | extract({"parse_*"}), llvm::indexed_writer{out});
//
// These formats are sorted or indexed, so a sink merges its records, and writes nothing before finish(). That fails
// where profile_merger::finish() or the format's write function does. The output must outlive the sink.
#pragma once

#include <functional>
#include <utility>

#include <covkit/core/detail/collecting_sink.hpp>
#include <covkit/format/llvm/indexed_writer.hpp>
#include <covkit/format/llvm/raw_writer.hpp>
#include <covkit/format/llvm/text_writer.hpp>
#include <covkit/profile/merger.hpp>

namespace covkit {
namespace detail {

class profile_sink : public collecting_sink<profile_merger> {
 public:
  profile_sink(const warning_handler& on_warning, std::function<result<void>(const profile&)> write)
      : collecting_sink(profile_merger({.on_warning = on_warning}), std::move(write)) {}

  result<void> put(const profile_record& record) { return sum().put(record); }
  result<void> put(const profile_info& info) { return sum().put(info); }
};

}  // namespace detail

namespace llvm {

class indexed_writer : public detail::profile_sink {
 public:
  explicit indexed_writer(output_ref out, const write_options& options = {})
      : profile_sink(options.on_warning, [=](const profile& data) { return write_indexed(data, out, options); }) {}
};

class raw_writer : public detail::profile_sink {
 public:
  explicit raw_writer(output_ref out, const write_options& options = {})
      : profile_sink(options.on_warning, [=](const profile& data) { return write_raw(data, out, options); }) {}
};

class text_writer : public detail::profile_sink {
 public:
  explicit text_writer(output_ref out, const warning_handler& on_warning = {})
      : profile_sink(on_warning, [=](const profile& data) { return write_text(data, out); }) {}
};

}  // namespace llvm
}  // namespace covkit
