// Writes Codecov's JSON: a count for each line, or "1/2" for one that has branches. Only a failed write fails.
//
// The writer keeps the sum of what it is given, and writes it all in finish(). Bytes that are not UTF-8 become U+FFFD.
#pragma once

#include <string>

#include <covkit/model/detail/summing_writer.hpp>

namespace covkit::codecov {

struct write_options {
  /// The top of the repository. Files below it get their path from it, which is how the service knows them.
  std::string root = {};
  warning_handler on_warning = {};
};

class writer : public detail::summing_writer {
 public:
  COVKIT_API explicit writer(output_ref out, const write_options& options = {});
};

inline result<void> write(const coverage& data, output_ref out, const write_options& options = {}) {
  return copy(data.read(), writer(out, options));
}

}  // namespace covkit::codecov

#ifndef COVKIT_COMPILED
#include <covkit/format/codecov/detail/writer_body.hpp>
#endif
