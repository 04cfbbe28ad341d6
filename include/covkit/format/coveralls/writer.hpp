// Writes the "source_files" of Coveralls' JSON: lines and branches. The uploader adds the job, the commit and the
// token. It has an item for every line, so it fails if line numbers lie millions past any that the data or the source
// has.
//
// The writer keeps the sum of what it is given, and writes it all in finish(). Bytes that are not UTF-8 become U+FFFD.
#pragma once

#include <string>

#include <covkit/core/source_provider.hpp>
#include <covkit/model/detail/summing_writer.hpp>

namespace covkit::coveralls {

struct write_options {
  /// The top of the repository. Files below it get their path from it, which is how the service knows them.
  std::string root = {};
  /// Gives the digest and the length of each file. It is asked for the names that are written.
  source_provider source = {};
  warning_handler on_warning = {};
};

class writer : public detail::summing_writer {
 public:
  COVKIT_API explicit writer(output_ref out, const write_options& options = {});
};

inline result<void> write(const coverage& data, output_ref out, const write_options& options = {}) {
  return copy(data.read(), writer(out, options));
}

}  // namespace covkit::coveralls

#ifndef COVKIT_COMPILED
#include <covkit/format/coveralls/detail/writer_body.hpp>
#endif
