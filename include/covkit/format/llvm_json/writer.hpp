// Writes JSON in the form of `llvm-cov export`, version 3.1.0, from coverage of any origin. Each line is one segment.
// A region or branch goes to the innermost function that holds it, and of several instances to the first.
// MC/DC and macro expansions are left out. Only a failed write fails.
//
// The writer keeps the sum of what it is given, and writes it all in finish(). Bytes that are not UTF-8 become U+FFFD.
#pragma once

#include <covkit/model/detail/summing_writer.hpp>

namespace covkit::llvm_json {

struct write_options {
  /// Hears of points that the output cannot hold.
  warning_handler on_warning = {};
};

class writer : public detail::summing_writer {
 public:
  COVKIT_API explicit writer(output_ref out, const write_options& options = {});
};

inline result<void> write(const coverage& data, output_ref out, const write_options& options = {}) {
  return copy(data.read(), writer(out, options));
}

}  // namespace covkit::llvm_json

#ifndef COVKIT_COMPILED
#include <covkit/format/llvm_json/detail/writer_body.hpp>
#endif
